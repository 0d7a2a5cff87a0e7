# What the referee reports of a glmnet or a cv.glmnet, run to convergence, and how it predicts.

run_to_the_end <- function(fitter, frame, ...) {
  limits <- list(thresh = 1e-22, maxit = 1e7)
  if ("control" %in% names(formals(glmnet::glmnet))) limits <- list(control = limits)
  x <- plain_columns(frame)
  colnames(x) <- gsub("^`|`$", "", colnames(x))
  y <- model.response(frame)
  if (is.factor(y)) y <- droplevels(y)
  weights <- model.weights(frame)
  do.call(fitter, c(list(quote(x), quote(y), weights = quote(weights), ...), limits))
}

fit_glmnet <- function(frame, ...) run_to_the_end(glmnet::glmnet, frame, ...)
fit_cv_glmnet <- function(frame, folds, ...) run_to_the_end(glmnet::cv.glmnet, frame, foldid = folds, ...)

usual_penalty <- function(model) if (is.null(model$lambda.1se)) min(model$lambda) else model$lambda.1se

penalised_means <- function(model, x, s = usual_penalty(model), type = "response") {
  plain_numbers(drop(predict(model, x, s = as.vector(s), type = type)))
}

describe_glmnet <- function(model, frame) {
  path <- if (is.null(model$glmnet.fit)) model else model$glmnet.fit
  beta <- as.matrix(coef(path))
  list(
    classes = as.list(if (is.factor(frame[[1]])) path$classnames), mu = penalised_means(model, plain_columns(frame)),
    numbers = number_groups(
      Penalty = path$lambda, `Deviance explained` = path$dev.ratio, Coefficient = beta,
      `Cross-validation` = c(model$cvm, model$cvsd)
    ),
    parts = c(
      number_groups(penalties = path$lambda, coefficients = t(beta), explained = path$dev.ratio, means = model$cvm, errors = model$cvsd),
      list(null_deviance = path$nulldev, rows = path$nobs, measure = names(model$name))
    )
  )
}

predict_glmnet <- function(model, newdata, ...) list(fit = penalised_means(model, plain_columns(new_frame(model, newdata)), ...))

describe_cv_glmnet <- describe_glmnet
predict_cv_glmnet <- predict_glmnet
