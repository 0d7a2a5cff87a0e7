# How `pystats check` sees a logistf in a script.

KINDS$logistf <- list(
  package = "logistf", fitters = "logistf", predictors = "predict.logistf", class = "logistf",
  key = coef, fitted = function(model, frame) model$predict,
  facts = function(model, frame, given) list(family = "binomial", link = "logit", y = model$y),
  means = function(model, newdata, given) if (is.null(newdata)) model$predict else c(predict(model, newdata, type = "response")),
  arguments = function(model, given, frame) {
    if (!model$firth || model$flic || model$modcontrol$tau != 0.5 || !is.null(model$modcontrol$terms.fit)) {
      refuse("pystats has no firth = FALSE, flic or modcontrol for logistf.")
    }
    coded <- list(contrasts = attr(model.matrix(attr(frame, "terms"), frame), "contrasts"))
    if (length(chosen_contrasts(coded, frame))) refuse("pystats has only R's default contrasts for logistf.")
    if (model$iter[["full"]] >= model$control$maxit) refuse(NOT_CONVERGED)
    list(settings = list(pl = given$pl, alpha = model$alpha))
  }
)
