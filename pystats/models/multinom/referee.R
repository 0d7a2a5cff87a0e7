# What the referee reports of a multinom, and how it predicts.

describe_multinom <- function(model, frame) {
  # nnet's vcov drops the Hessian's small directions, which on unscaled columns are real, so R inverts all of it.
  scale <- outer(diag(model$Hessian), diag(model$Hessian))^-0.5
  covariance <- tryCatch(solve(model$Hessian * scale) * scale, error = function(singular) vcov(model))
  list(
    names = as.list(rownames(covariance)), columns = as.list(model$vcoefnames), coefficients = I(as.double(t(coef(model)))),
    errors = I(unname(sqrt(diag(covariance)))), deviance = model$deviance, aic = model$AIC,
    hessian = I(as.double(model$Hessian)), converged = model$convergence == 0, mu = unname(model$fitted.values)
  )
}

predict_multinom <- function(model, newdata, type) {
  list(fit = matrix(predict(model, newdata, type = "probs"), nrow(newdata)))
}
