# R's own fit of a model, from the raw frame. Each formula and expression here was
# accepted by the Python parser and written out again from its tree.

# The terms, with some variables computed by other code under their own names.
with_variables <- function(terms, variables) {
  for (variable in variables) attr(terms, "predvars")[[variable$place + 1L]] <- str2lang(variable$code)
  terms
}

fit_model <- function(request) {
  # Only the contrasts are pinned, in case other code in this R has changed them.
  before <- options(contrasts = c("contr.treatment", "contr.poly"))
  on.exit(options(before))
  scope <- list2env(c(list(ns = splines::ns, bs = splines::bs), request$env), parent = asNamespace("stats"))
  formula <- eval(str2lang(request$formula), scope)
  if (length(request$variables)) {
    learned <- suppressWarnings(model.frame(formula, request$data, na.action = na.pass))
    formula <- with_variables(attr(learned, "terms"), request$variables)
  }
  arguments <- c(
    list(formula = formula, data = quote(.data)),
    lapply(request$expressions, str2lang),
    lapply(request$settings, as.vector)
  )
  eval(as.call(c(str2lang(request$fitter), arguments)), list(.data = request$data), scope)
}

# What predict() needs, without the rows. Python keeps it, so it outlives this R.
without_rows <- function(model) {
  if (inherits(model, "lm")) {
    model$qr$qr <- unname(model$qr$qr[seq_len(model$rank), , drop = FALSE])
  }
  bulky <- c("model", "data", "y", "fitted.values", "linear.predictors", "residuals", "effects", "weights",
             "prior.weights", "offset", "na.action", "x")
  model[intersect(bulky, names(model))] <- NULL
  model
}

describe_frame <- function(model, frame, rows) {
  used <- if (rows) as.integer(attr(frame, "row.names")) else integer()
  list(
    terms = as.list(attr(terms(model), "term.labels")),
    levels = lapply(model$xlevels, as.list),
    classes = as.list(if (is.factor(frame[[1]])) levels(frame[[1]])),
    rows = if (!identical(used, seq_len(rows))) I(used - 1L),
    model = serialize(without_rows(model), NULL)
  )
}

referee_fit <- function(request, describe) {
  messages <- list()
  withCallingHandlers({
    model <- fit_model(request)
    numbers <- describe(model)
  }, warning = function(w) {
    messages[[length(messages) + 1]] <<- conditionMessage(w)
    invokeRestart("muffleWarning")
  })
  c(describe_frame(model, model$model, nrow(request$data)), numbers, list(warnings = messages))
}

# A model from referee_fit, told what it would forget of its training rows.
restored <- function(model, remembered) {
  model <- unserialize(model)
  model$terms <- with_variables(model$terms, remembered$variables)
  if (!is.null(remembered$offset)) model$call$offset <- str2lang(remembered$offset)
  model
}
