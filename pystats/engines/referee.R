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
  fitter <- switch(request$fitter, glm = quote(glm), lm = quote(lm), multinom = quote(nnet::multinom))
  eval(as.call(c(fitter, arguments)), list(.data = request$data), scope)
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

describe_glm <- function(model) {
  digest <- summary(model)
  kept <- seq_len(model$rank)
  triangle <- if (model$rank) model$qr$qr[kept, kept, drop = FALSE] else matrix(0, 0, 0)
  triangle[lower.tri(triangle)] <- 0
  shared <- list(
    names = as.list(names(coef(model))), coefficients = I(as.double(coef(model))), triangle = I(as.double(triangle)),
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

describe_multinom <- function(model) {
  # nnet's vcov drops the Hessian's small directions, which on unscaled columns are real, so R inverts all of it.
  scale <- outer(diag(model$Hessian), diag(model$Hessian))^-0.5
  covariance <- tryCatch(solve(model$Hessian * scale) * scale, error = function(singular) vcov(model))
  list(
    names = as.list(rownames(covariance)), coefficients = I(as.double(t(coef(model)))),
    errors = I(unname(sqrt(diag(covariance)))), deviance = model$deviance, aic = model$AIC,
    hessian = I(as.double(model$Hessian)), converged = model$convergence == 0, mu = I(as.double(model$fitted.values))
  )
}

referee_fit <- function(request) {
  messages <- list()
  withCallingHandlers({
    model <- fit_model(request)
    numbers <- if (inherits(model, "multinom")) describe_multinom(model) else describe_glm(model)
  }, warning = function(w) {
    messages[[length(messages) + 1]] <<- conditionMessage(w)
    invokeRestart("muffleWarning")
  })
  c(describe_frame(model, model$model, nrow(request$data)), numbers, list(warnings = messages))
}

referee_predict <- function(model, remembered, newdata, type, dispersion) {
  model <- unserialize(model)
  model$terms <- with_variables(model$terms, remembered$variables)
  if (!is.null(remembered$offset)) model$call$offset <- str2lang(remembered$offset)
  if (inherits(model, "multinom")) {
    loadNamespace("nnet")
    return(list(fit = I(as.double(predict(model, newdata, type = "probs")))))
  }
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
