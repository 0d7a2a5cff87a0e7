# R's own glm, lm or multinom, holding the numbers of a fit made in Python. All code text here was accepted by
# the Python parser and written out again from its tree.

# R's default level takes several times as long, and makes numbers hardly any smaller.
save_quickly <- function(value, path) {
  force(value)
  file <- gzfile(path, "wb", compression = 1L)
  on.exit(close(file))
  saveRDS(value, file)
}

disagree <- function(what) {
  stop("R and pystats disagree on ", what, ", so nothing was saved. Run ps.compare to see where the two part.")
}

is_close <- function(ours, theirs, tolerance = 1e-7, slack = 0) {
  length(ours) == length(theirs) && isTRUE(all(abs(ours - theirs) <= tolerance * max(abs(theirs), 0) + slack))
}

# A saved file holds only the name of these parents. Reading it loads splines, so ns() and bs() are found.
formula_scope <- function(parts) {
  parent <- if (parts$needs_splines) asNamespace("splines") else globalenv()
  if (length(parts$env)) list2env(parts$env, parent = parent) else parent
}

as_column <- function(value) {
  if (is.matrix(value$values)) `colnames<-`(value$values, value$headings) else value$values
}

# The formula's variables computed from a table, as predict() would; NULL unless they are the model's.
recomputed <- function(predvars, scope, data, rows, values) {
  found <- tryCatch(suppressWarnings(eval(predvars, data, scope)), error = function(condition) NULL)
  found <- lapply(found, function(column) if (is.matrix(column)) column[rows, , drop = FALSE] else column[rows])
  same <- function(ours, theirs) {
    if (is.factor(ours)) {
      return(identical(as.character(ours), as.character(theirs)))
    }
    is_close(as.double(ours), as.double(theirs))
  }
  if (length(found) && all(mapply(same, values, found))) found
}

# Only the rows and levels that the model used. Text becomes factors, whose order no locale can change.
shareable_data <- function(parts, frame) {
  data <- droplevels(parts$data[parts$kept, , drop = FALSE])
  for (name in intersect(names(data), names(frame))) {
    if (is.character(data[[name]])) data[[name]] <- frame[[name]]
  }
  `attr<-`(data, "row.names", attr(frame, "row.names"))
}

assemble_frame <- function(parts, call) {
  scope <- formula_scope(parts)
  terms <- terms(eval(str2lang(parts$formula), scope))
  calls <- lapply(parts$predvars, function(one) {
    code <- str2lang(one$code)
    for (name in one$constants) code[name] <- list(eval(code[[name]], baseenv()))
    code
  })
  predvars <- as.call(c(quote(list), calls))
  values <- lapply(parts$values, as_column)
  if (!is.null(parts$data)) {
    theirs <- recomputed(predvars, scope, parts$data, parts$kept, values)
    if (is.null(theirs)) disagree("the values of the formula's variables")
    keeps_class <- vapply(values, function(value) is.null(attributes(value)), NA) # integers and dates
    values[keeps_class] <- theirs[keeps_class]
  }
  attr(terms, "predvars") <- as.call(c(quote(list), values))
  frame <- model.frame(terms, na.action = NULL)
  terms <- `attr<-`(attr(frame, "terms"), "predvars", predvars)
  attr(frame, "terms") <- terms
  if (!is.null(call$weights)) frame[["(weights)"]] <- parts$weights
  if (!is.null(call$offset) && !is.null(parts$offset)) {
    frame[["(offset)"]] <- parts$offset - if (length(attr(terms, "offset"))) model.offset(frame) else 0
  }
  if (is.null(parts$rows)) {
    return(frame)
  }
  labels <- attr(parts$rows, "row.names")
  if (length(parts$omitted)) {
    kind <- if (parts$na_action == "exclude") "exclude" else "omit"
    attr(frame, "na.action") <- structure(parts$omitted, names = labels[parts$omitted], class = kind)
    labels <- labels[-parts$omitted]
  }
  `attr<-`(frame, "row.names", labels)
}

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

checked_matrix <- function(parts, frame) {
  x <- model.matrix(attr(frame, "terms"), frame)
  if (!identical(as.character(colnames(x)), as.character(parts$names))) disagree("the model's columns")
  x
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

# nnet takes our coefficients as its starting weights, and makes no step from them.
assemble_multinom <- function(parts) {
  call <- str2lang(parts$call)
  frame <- assemble_frame(parts, call)
  terms <- attr(frame, "terms")
  columns <- ncol(checked_matrix(parts, frame))
  is_single_logit <- nrow(parts$coefficients) == 1L && NCOL(frame[[1L]]) == 1L
  # Each class has a unit with an unused bias, and the first class's unit stays at zero.
  start <- c(if (!is_single_logit) numeric(columns + 1L), rbind(0, t(parts$coefficients)))
  given <- `attr<-`(terms, "predvars", as.call(c(quote(list), unname(as.list(frame)[seq_along(parts$values)]))))
  model <- eval(bquote(nnet::multinom(
    given, frame, weights = .(parts$weights), Wts = start, maxit = 0,
    MaxNWts = length(start), Hess = TRUE, trace = FALSE
  )))
  ours <- if (is_single_logit) parts$probabilities[, 2L] else parts$probabilities
  if (!is_close(ours, model$fitted.values, 1e-6)) disagree("the fitted probabilities")
  if (!is_close(sqrt(diag(vcov(model))) / parts$errors, rep(1, length(parts$errors)), 1e-4)) {
    warning("nnet's summary() will show other standard errors than pystats: it ignores the Hessian's smallest ",
            "directions. Columns of like scale avoid that. The coefficients and predictions are the same.")
  }
  model[c("call", "terms", "model", "convergence")] <- list(call, terms, frame, as.integer(!parts$converged))
  model$na.action <- attr(frame, "na.action")
  model$namespace <- asNamespace("nnet") # Reading the file then loads nnet, and with it the methods.
  model
}
