# How `pystats check` sees a glmnet or a cv.glmnet in a script. Of several penalties, the last is compared.
# R's default stops too early to tell a right port from a wrong one, so each model has a twin that is run to the end.

recent_paths <- list()

path_of <- function(model) if (is.null(model$glmnet.fit)) model else model$glmnet.fit

family_of_path <- function(model) unname(c(elnet = "gaussian", lognet = "binomial", fishnet = "poisson")[class(path_of(model))[[1]]])

# cv.glmnet passes on what it does not know.
path_argument <- function(given, name, usual) {
  value <- if (exists(name, given, inherits = FALSE)) given[[name]] else passed_on(given, name)[[name]]
  if (is.null(value)) usual else value
}

asked_penalty <- function(model, given) {
  s <- given$s
  if (is.character(s)) model[[match.arg(s, c("lambda.1se", "lambda.min"))]] else if (is.null(s)) usual_penalty(model) else s[[length(s)]]
}

converged_twin <- function(model) {
  found <- Find(function(path) identical(path$key, model_key(model)), recent_paths)
  if (is.null(found)) refuse("Its model was fitted too long ago, or elsewhere.")
  found$twin
}

remember_path <- function(model, made, given) {
  force(list(made, given))
  found <- list2env(list(key = model_key(model)))
  delayedAssign("twin", assign.env = found, {
    name <- kind_of(model)
    asked <- KINDS[[name]]$arguments(model, given, made$frame)
    settings <- c(asked$settings, if (length(asked$folds)) asked["folds"])
    names(settings) <- chartr("_", ".", sub("_$", "", names(settings)))
    do.call(paste0("fit_", name), c(list(made$frame), lapply(settings, as.vector)))
  })
  recent_paths <<- utils::head(c(found, recent_paths), 20L)
}

penalised_kind <- function(fitter, predictors) list(
  package = "glmnet", fitters = fitter, class = fitter, predictors = predictors, is_refitted = TRUE,
  subclasses = c("elnet", "lognet", "fishnet"),
  key = function(model) c(model$lambda, path_of(model)$a0, model$cvm),
  table = function(given) list(x = given$x, y = drop(given$y), weights = if (length(unique(given$weights)) > 1) given$weights),
  facts = function(model, frame, given) {
    family <- family_of_path(model)
    if (is.na(family)) refuse("pystats has only the families gaussian, binomial and poisson for glmnet, by name.")
    list(
      family = family, link = c(gaussian = "identity", binomial = "logit", poisson = "log")[[family]], classes = path_of(model)$classnames,
      method = if (!is.null(frame)) paste("glmnet, alpha =", signif(path_argument(given, "alpha", 1), 6))
    )
  },
  fitted = function(model, frame) penalised_means(converged_twin(model), plain_columns(frame)),
  remember = remember_path,
  newdata = function(given) given$newx,
  options = function(given) list(s = asked_penalty(converged_twin(given$object), given), exact = isTRUE(given$exact)),
  means = function(model, newdata, given) {
    if (isTRUE(given$exact)) refuse("pystats does not check a prediction with exact = TRUE.")
    penalised_means(converged_twin(model), newdata, asked_penalty(converged_twin(model), given))
  },
  arguments = function(model, given, frame) {
    known <- c("x", "y", "family", "weights", "alpha", "nlambda", "lambda", "lambda.min.ratio", "standardize", "thresh",
               "maxit", "control", "trace.it", "type.measure", "nfolds", "foldid", "keep", "parallel")
    named <- names(model$call)[-1]
    if (length(lacking <- named[is.na(pmatch(named, known))])) refuse("pystats has no ", lacking[[1]], " for glmnet.")
    if (is.na(family_of_path(model)) || NCOL(frame[[1]]) > 1) refuse("pystats has only one column of y, and the families gaussian, binomial and poisson.")
    settings <- list(
      family = family_of_path(model), alpha = path_argument(given, "alpha", 1), standardize = as.logical(path_argument(given, "standardize", TRUE)),
      lambda_ = if ("lambda" %in% named) I(model$lambda), nlambda = if ("nlambda" %in% named) path_argument(given, "nlambda"),
      lambda_min_ratio = if ("lambda.min.ratio" %in% named) path_argument(given, "lambda.min.ratio"), type_measure = names(model$name)
    )
    list(settings = Filter(length, settings), folds = I(as.integer(given$foldid)))
  }
)

KINDS$glmnet <- penalised_kind("glmnet", paste0("predict.", c("glmnet", "lognet", "fishnet")))
KINDS$cv_glmnet <- penalised_kind("cv.glmnet", "predict.cv.glmnet")
