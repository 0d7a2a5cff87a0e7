# How `pystats check` sees a glm or lm in a script.

linear_facts <- function(model, frame, given) {
  if (inherits(model, "mlm")) refuse("pystats has no lm with several responses.")
  family <- family(model)
  facts <- list(family = if (family$family == "quasi") "quasi" else sub("^quasi", "", family$family), link = family$link, method = "")
  if (inherits(model, "glm")) facts$weights <- model$prior.weights
  facts$y <- model[["y"]]
  facts
}

LINEAR <- list(
  package = "stats", key = coef, facts = linear_facts, fitted = function(model, frame, given) model$fitted.values,
  means = function(model, newdata, given) if (is.null(newdata)) fitted(model) else predict(model, newdata, type = "response")
)

KINDS$glm <- c(LINEAR, list(
  fitters = "glm", predictors = "predict.glm", class = "glm",
  shown = function(model) {
    family <- model$family
    power <- if (startsWith(family$link, "mu^")) environment(family$linkfun)$lambda
    list(family = list(name = family$family, link = family$link, variance = family$varfun, power = power))
  },
  arguments = function(model, given, frame) {
    if (!identical(model$method, "glm.fit") && !identical(model$method, glm.fit)) {
      refuse("pystats has no method= other than glm.fit.")
    }
    for (name in c("etastart", "mustart")) {
      if (sprintf("(%s)", name) %in% names(frame)) refuse("pystats has no ", name, "=.")
    }
    list(control = model$control, start = I(as.double(given$start)))
  }
))

KINDS$lm <- c(LINEAR, list(
  fitters = "lm", predictors = "predict.lm", class = "lm",
  arguments = function(model, given, frame) {
    if (inherits(model, "mlm")) refuse("pystats has no lm with several responses.")
    if (model$rank && is.null(model$qr)) refuse("With qr = FALSE, R keeps no standard errors.")
    if (any(model$qr$tol != 1e-7)) refuse("pystats has no tol= for lm.")
    list()
  }
))
