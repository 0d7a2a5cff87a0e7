"""Whether a Python port takes the same steps as its R script."""
