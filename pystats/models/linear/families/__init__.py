"""Links, variances, deviances and starting values."""
