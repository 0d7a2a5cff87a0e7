# R's own fit of a model, from the raw frame. Each formula and expression here was
# accepted by the Python parser and written out again from its tree.

# The terms, with some variables computed by other code under their own names.
with_variables <- function(terms, variables) {
  for (variable in variables) attr(terms, "predvars")[[variable$place + 1L]] <- str2lang(variable$code)
  terms
}

# With the fitter "model.frame", it gives the rows and variables that the model has.
fit_model <- function(request, fitter = request$fitter) {
  # Only the contrasts are pinned, in case other code in this R has changed them.
  before <- options(contrasts = c("contr.treatment", "contr.poly"))
  on.exit(options(before))
  on_own_frame <- get0(paste0("fit_", request$kind), mode = "function")
  if (fitter != "model.frame" && !is.null(on_own_frame)) return(fit_frame(fit_model(request, "model.frame"), on_own_frame, request))
  # The model keeps these. Made here, they would keep this call's frame, and so the whole table.
  known <- evalq(envir = baseenv(), list(
    ns = splines::ns, bs = splines::bs, na.rpart = function(frame) rpart::na.rpart(frame),
    na.pass = function(frame) frame[!is.na(frame[[1]]), , drop = FALSE]
  ))
  scope <- list2env(c(known, request$env), parent = asNamespace("stats"))
  formula <- eval(str2lang(request$formula), scope)
  if (length(request$variables)) {
    learned <- suppressWarnings(model.frame(formula, request$data, na.action = na.pass))
    formula <- with_variables(attr(learned, "terms"), request$variables)
  }
  arguments <- c(lapply(request$expressions, str2lang), lapply(request$settings, as.vector))
  if (fitter == "model.frame") arguments <- arguments[names(arguments) %in% c("weights", "subset", "na.action")]
  call <- as.call(c(str2lang(fitter), list(formula = formula, data = quote(.data)), arguments))
  eval(call, list(.data = request$data), scope)
}

# For a kind with its own fit_<kind>, which takes a finished frame. Its model gets terms, to make new frames with.
fit_frame <- function(frame, fitter, request) {
  own <- setdiff(names(request$expressions), c("weights", "subset", "na.action", "offset", "contrasts"))
  arguments <- c(lapply(request$expressions[own], str2lang), if (length(request$folds)) list(folds = as.vector(request$folds)))
  model <- do.call(fitter, c(list(quote(frame)), arguments))
  model$terms <- attr(frame, "terms")
  model$xlevels <- .getXlevels(model$terms, frame)
  model
}

new_frame <- function(model, newdata) {
  model.frame(delete.response(model$terms), newdata, na.action = na.pass, xlev = model$xlevels)
}

# The model matrix without its intercept.
plain_columns <- function(frame) {
  x <- model.matrix(attr(frame, "terms"), frame)
  x[, attr(x, "assign") > 0, drop = FALSE]
}

plain_numbers <- function(values) if (is.matrix(values)) matrix(as.double(values), nrow(values)) else I(as.double(values))

# For a model without coefficients: named groups of numbers, each read row by row.
number_groups <- function(...) lapply(Filter(length, list(...)), function(values) I(as.double(t(values))))

# The model, made to take its own frame as new data.
on_frame <- function(model, frame) {
  if (inherits(model$terms, "terms")) {
    columns <- lapply(names(frame)[seq_along(attr(model$terms, "variables")[-1L])], as.name)
    attr(model$terms, "predvars") <- as.call(c(quote(list), columns))
  }
  model
}

# What predict() needs, without the rows. Python keeps it, so it outlives this R.
without_rows <- function(model) {
  if (inherits(model, "lm")) {
    model$qr$qr <- unname(model$qr$qr[seq_len(model$rank), , drop = FALSE])
  }
  bulky <- c("model", "data", "y", "fitted.values", "linear.predictors", "residuals", "effects", "weights",
             "prior.weights", "offset", "na.action", "x")
  model[intersect(bulky, names(Filter(Negate(is.logical), model)))] <- NULL
  model
}

describe_frame <- function(frame, rows) {
  used <- if (rows) as.integer(attr(frame, "row.names")) else integer()
  list(
    terms = as.list(attr(attr(frame, "terms"), "term.labels")),
    levels = lapply(.getXlevels(attr(frame, "terms"), frame), function(each) as.list(paste(each))),
    classes = as.list(if (is.factor(frame[[1]])) levels(frame[[1]])),
    rows = if (!identical(used, seq_len(rows))) I(used - 1L)
  )
}

overlaid <- function(usual, own) c(usual[setdiff(names(usual), names(own))], own)

referee_fit <- function(request, describe) {
  messages <- list()
  withCallingHandlers({
    model <- fit_model(request)
    frame <- if (is.data.frame(model[["model"]])) model$model else fit_model(request, "model.frame")
    numbers <- describe(model, frame)
  }, warning = function(w) {
    messages[[length(messages) + 1]] <<- conditionMessage(w)
    invokeRestart("muffleWarning")
  })
  stored <- list(model = serialize(without_rows(model), NULL), warnings = messages)
  c(overlaid(describe_frame(frame, nrow(request$data)), numbers), stored)
}

# R's own fit of one of our models, to be saved. It keeps none of the table but the rows and variables used.
refitted_copy <- function(request, describe, ours, tolerance, call, remembered, constants) {
  model <- suppressWarnings(fit_model(request))
  theirs <- describe(model, fit_model(request, "model.frame"))$mu
  if (length(theirs) != length(ours) || any(abs(ours - theirs) > tolerance * max(abs(ours)))) {
    stop("R and pystats disagree on the fitted values, so nothing was saved. Run ps.compare to see where they differ.")
  }
  scope <- list2env(request$env[as.character(constants)], parent = asNamespace("splines"))
  rescoped <- function(part) {
    if (inherits(part, "terms")) part <- with_variables(part, remembered$variables)
    if (inherits(part, "formula")) environment(part) <- scope
    if (is.data.frame(part) && !is.null(attr(part, "terms"))) attr(part, "terms") <- rescoped(attr(part, "terms"))
    part
  }
  model[] <- lapply(model, rescoped)
  model$call <- str2lang(call)
  model$namespace <- asNamespace(sub("::.*", "", request$fitter)) # Reading the file then loads the methods.
  model
}

# A model from referee_fit, told what it would forget of its training rows.
restored <- function(model, remembered) {
  loadNamespace(remembered$package)
  model <- unserialize(model)
  if (length(remembered$variables)) model$terms <- with_variables(terms(model), remembered$variables)
  if (!is.null(remembered$offset)) model$call$offset <- str2lang(remembered$offset)
  model
}
