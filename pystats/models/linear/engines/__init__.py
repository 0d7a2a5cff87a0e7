"""Who computes the fit: statsmodels, or our own Fisher scoring over blocks of rows."""
