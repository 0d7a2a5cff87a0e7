"""How good predictions are: classes from probabilities, the error matrix, ROC, and R's metric packages."""
