"""Who computes the fit: statsmodels, our own block-wise Fisher scoring, or R."""
