# How `pystats check` sees a multinom in a script.

KINDS$multinom <- list(
  package = "nnet", fitters = "multinom", predictors = "predict.multinom", class = "multinom", is_refitted = TRUE,
  key = coef, fitted = function(model, frame) model$fitted.values,
  facts = function(model, frame, given) {
    y <- round(model$fitted.values + model$residuals, 9)
    list(family = "multinomial", link = "logit", method = "", y = y, classes = model$lev, weights = model$weights)
  },
  means = function(model, newdata, given) {
    means <- if (is.null(newdata)) fitted(model) else predict(model, newdata, type = "probs")
    if (length(model$lev) > 2) matrix(means, ncol = length(model$lev)) else means
  },
  arguments = function(model, given, frame) {
    if (length(model$decay) > 1) refuse("pystats has one decay for all the coefficients of a multinom.")
    if (isTRUE(model$censored)) refuse("pystats has no censored= for multinom.")
    list(settings = if (model$decay > 0) list(decay = model$decay))
  }
)
