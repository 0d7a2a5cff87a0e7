# What the referee reports of a logistf, and how it predicts.

describe_logistf <- function(model, frame) {
  list(
    names = as.list(names(coef(model))), columns = as.list(names(coef(model))), coefficients = I(as.double(coef(model))),
    errors = I(unname(sqrt(diag(model$var)))), covariance = I(as.double(model$var)), mu = I(as.double(model$predict)),
    penalised = model$loglik[["full"]], null_penalised = model$loglik[["null"]]
  )
}

predict_logistf <- function(model, newdata, type) list(fit = I(as.double(predict(model, newdata, type = type))))
