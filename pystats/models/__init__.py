"""Fitting models, and predicting from them."""
