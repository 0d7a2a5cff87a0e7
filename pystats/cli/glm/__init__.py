"""`pystats glm`: the whole workflow on one file."""
