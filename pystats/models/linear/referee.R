# What the referee reports of a glm or lm, and how it predicts.

describe_glm <- function(model, frame) {
  digest <- summary(model)
  kept <- seq_len(model$rank)
  triangle <- if (model$rank) model$qr$qr[kept, kept, drop = FALSE] else matrix(0, 0, 0)
  triangle[lower.tri(triangle)] <- 0
  shared <- list(
    names = as.list(names(coef(model))), columns = as.list(names(coef(model))),
    coefficients = I(as.double(coef(model))), triangle = I(as.double(triangle)),
    deviance = deviance(model), df_residual = as.integer(model$df.residual), aic = as.double(AIC(model)),
    errors = I(unname(sqrt(diag(vcov(digest))))), mu = I(unname(model$fitted.values))
  )
  if (!inherits(model, "glm")) {
    return(c(shared, list(dispersion = digest$sigma^2, eta = shared$mu)))
  }
  c(shared, list(
    null_deviance = model$null.deviance, df_null = as.integer(model$df.null), iter = model$iter, converged = model$converged,
    boundary = model$boundary, dispersion = digest$dispersion, eta = I(unname(model$linear.predictors)),
    working_weights = I(unname(model$weights))
  ))
}

predict_glm <- function(model, newdata, type, dispersion = NULL) {
  if (is.null(dispersion)) {
    return(list(fit = I(unname(predict(model, newdata, type = type)))))
  }
  found <- if (inherits(model, "glm")) {
    predict(model, newdata, type = type, se.fit = TRUE, dispersion = dispersion)
  } else {
    predict(model, newdata, se.fit = TRUE, scale = sqrt(dispersion))
  }
  list(fit = I(unname(found$fit)), se_fit = I(unname(found$se.fit)))
}

describe_lm <- describe_glm
predict_lm <- predict_glm
