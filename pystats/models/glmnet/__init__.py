"""Ridge, lasso and elastic-net regression, as in glmnet."""
