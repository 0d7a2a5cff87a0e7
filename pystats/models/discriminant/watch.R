# How `pystats check` sees an lda or a qda in a script.

for (name in c("lda", "qda")) KINDS[[name]] <- list(
  package = "MASS", fitters = paste0(name, c(".formula", ".matrix", ".data.frame", ".default")),
  predictors = paste0("predict.", name), class = name,
  key = function(model) c(model$prior, model$means, model$scaling),
  table = function(given) list(x = given$x, y = if (is.null(given$grouping)) eval(quote(..1), given) else given$grouping),
  facts = function(model, frame, given) list(y = response_numbers(as.factor(frame[[1]])), classes = names(model$counts)),
  fitted = function(model, frame) describe_lda(model, frame)$mu,
  means = function(model, newdata, given) {
    if (!is.null(given$method) && (given$method != "plug-in" || any(given$prior != model$prior) || isTRUE(given$dimen < length(model$svd)))) {
      refuse("pystats has no prior, dimen or method in predict.")
    }
    if (!is.null(newdata)) predict(model, newdata)$posterior else given$posterior
  },
  arguments = function(model, given, frame) {
    passed <- passed_on(given, c("method", "tol"))
    if (!is.null(passed$method) && !startsWith("moment", passed$method[[1]])) refuse("pystats has only method = \"moment\".")
    is_usual <- isTRUE(all.equal(model$prior, model$counts / model$N, tolerance = 1e-12))
    list(settings = c(if (!is_usual) list(prior = I(unname(model$prior))), if (inherits(model, "lda")) passed["tol"[!is.null(passed$tol)]]))
  }
)
