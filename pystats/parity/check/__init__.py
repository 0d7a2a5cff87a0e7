"""`pystats check`: the models of an R script, refitted."""
