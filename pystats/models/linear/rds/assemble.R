# R's own glm or lm, from the parts of a fit made in Python.

# The QR decomposition and effects of the last weighted least-squares step, which R's methods read.
last_step <- function(parts, x, residuals) {
  offset <- if (is.null(parts$offset)) 0 else parts$offset
  estimable <- !is.na(parts$coefficients)
  beta <- replace(parts$coefficients, !estimable, 0)
  if (!is_close(parts$eta, drop(x %*% beta) + offset, slack = 1e-12 * max(abs(x) %*% abs(beta)))) {
    disagree("the linear predictor")
  }
  if (!ncol(x)) {
    return(list())
  }
  step <- lm.wfit(x, parts$eta - offset + residuals, parts$working_weights, tol = parts$tolerance)
  if (!identical(unname(!is.na(step$coefficients)), estimable)) disagree("which columns are aliased")
  if (step$rank) {
    errors <- function(triangle) sqrt(diag(chol2inv(triangle, step$rank)))
    ratios <- errors(step$qr$qr) / errors(matrix(parts$triangle, step$rank))
    if (!anyNA(parts$triangle) && !is_close(ratios, rep(1, step$rank), 1e-5)) disagree("the standard errors")
  }
  list(effects = step$effects, qr = step$qr)
}

# With no rows, the triangle alone stands for the decomposition, and NA for what the rows would give.
without_rows <- function(parts) {
  aliased <- is.na(parts$coefficients)
  rank <- sum(!aliased)
  packed <- diag(0, length(aliased))
  packed[seq_len(rank), seq_len(rank)] <- parts$triangle
  decomposition <- list(
    qr = packed, rank = rank, qraux = rep(NA_real_, length(aliased)), pivot = order(aliased), tol = parts$tolerance
  )
  c(
    list(qr = structure(decomposition, class = "qr"), residuals = NA_real_, fitted.values = NA_real_),
    parts[c("deviance", "aic", "dispersion")],
    if (parts$fitter == "glm") list(weights = 1, prior.weights = 1, y = NA_real_, linear.predictors = NA_real_)
  )
}

with_rows <- function(parts, frame, x, family) {
  by_row <- function(values) stats::setNames(values, rownames(x))
  means <- family$linkinv(parts$eta)
  residuals <- (parts$y - means) / family$mu.eta(parts$eta)
  rows <- list(residuals = by_row(residuals), fitted.values = by_row(means), model = frame)
  rows$offset <- parts$offset
  rows$na.action <- attr(frame, "na.action")
  if (!is.null(parts$data)) {
    data <- shareable_data(parts, frame)
    terms <- attr(frame, "terms")
    values <- as.list(frame)[seq_along(parts$values)]
    # A term such as I(x - mean(x)) would come out differently on the rows that are left.
    if (!is.null(recomputed(attr(terms, "predvars"), environment(terms), data, TRUE, values))) rows$data <- data
  }
  if (parts$fitter == "lm") {
    rows$weights <- parts$weights
  } else {
    rows[c("linear.predictors", "weights", "prior.weights", "y")] <-
      lapply(parts[c("eta", "working_weights", "prior_weights", "y")], by_row)
  }
  c(rows, last_step(parts, x, residuals))
}

glm_fields <- function(parts, model, family) {
  fields <- list(
    family = family, deviance = parts$deviance, aic = parts$aic, null.deviance = parts$null_deviance,
    iter = parts$iter, df.null = parts$df_null, converged = parts$converged, boundary = parts$boundary,
    formula = formula(model$terms), control = glm.control(parts$epsilon, parts$maxit), method = "glm.fit"
  )
  if (!is.null(model$qr)) {
    columns <- names(model$coefficients)[model$qr$pivot]
    fields$R <- `dimnames<-`(diag(length(columns)), list(columns, columns))
    fields$R[seq_len(min(dim(model$qr$qr))), ] <- qr.R(model$qr)
  }
  fields
}

# A family keeps the frame that made it, so it is made where no data is in reach.
as_family <- function(code) {
  family <- eval(str2lang(code), asNamespace("stats"))
  if (is.function(family)) family() else family
}

assemble_fit <- function(parts) {
  call <- str2lang(parts$call)
  frame <- assemble_frame(parts, call)
  x <- checked_matrix(parts, frame)
  terms <- attr(frame, "terms")
  family <- as_family(parts$family)
  model <- c(
    list(coefficients = stats::setNames(parts$coefficients, colnames(x)), rank = sum(!is.na(parts$coefficients))),
    if (is.null(parts$rows)) without_rows(parts) else with_rows(parts, frame, x, family),
    list(df.residual = parts$df_residual, call = call, terms = terms, xlevels = .getXlevels(terms, frame))
  )
  model$contrasts <- attr(x, "contrasts")
  if (parts$fitter == "lm") {
    model$assign <- attr(x, "assign")
    return(structure(model, class = "lm"))
  }
  structure(utils::modifyList(model, glm_fields(parts, model, family)), class = c("glm", "lm"))
}
