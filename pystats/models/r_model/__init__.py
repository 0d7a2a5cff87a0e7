"""Any R model with a formula, fitted and used in R."""
