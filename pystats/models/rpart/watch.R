# How `pystats check` sees a tree in a script. A pruned tree is a fit of its own, from the rows of the whole one.

recent_trees <- list()

KINDS$rpart <- list(
  package = "rpart", fitters = "rpart", predictors = "predict.rpart", class = "rpart",
  key = function(model) c(model$frame$n, model$frame$dev, model$splits[, "index"]),
  fitted = function(model, frame) node_means(model, model$where),
  facts = function(model, frame, given) {
    y <- model.response(frame)
    if (model$method == "anova") list(family = "gaussian") else list(y = response_numbers(as.factor(y)), classes = attr(model, "ylevels"))
  },
  means = function(model, newdata, given) if (is.null(newdata)) node_means(model, model$where) else predict_rpart(model, newdata)$fit,
  arguments = function(model, given, frame) {
    if (!model$method %in% c("anova", "class")) refuse("pystats has only the methods anova and class for rpart.")
    if (any(given$cost != 1) || model$control$surrogatestyle != 0) refuse("pystats has no cost or surrogatestyle for rpart.")
    parms <- if (model$method == "class" && !eval(quote(missing(parms)), given)) list(parms = list(
      prior = I(as.double(model$parms$prior)), loss = model$parms$loss, split = c("gini", "information")[[model$parms$split]]
    ))
    control <- model$control[c("minsplit", "minbucket", "cp", "maxcompete", "maxsurrogate", "usesurrogate", "maxdepth")]
    list(settings = c(list(method = model$method), parms, control, pruned = model$pruned), folds = I(if (given$xval > 1) given$xgroups else integer()))
  },
  remember = function(model, made, given) {
    recent_trees <<- utils::head(c(list(list(key = model_key(model), made = made, given = given)), recent_trees), 10L)
  },
  watch = function() {
    ends <- function(model) {
      asked <- parent.frame()
      own <- sys.parent()
      if (busy || is.null(model)) return()
      whole <- Find(function(tree) identical(tree$key, model_key(asked$tree)), recent_trees)
      if (is.null(whole) || identical(whole$key, model_key(model))) return()
      running[[length(running) + 1L]] <<- whole$made
      model$pruned <- asked$cp[[1]] * (1 + 1e-10)
      fit_ends("rpart", model, whole$given, own)
    }
    surround("rpart", "prune.rpart", NULL, as.call(list(ends, quote(returnValue()))))
  }
)
