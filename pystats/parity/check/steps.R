# Notices the script's predictions, two-way tables and areas, and the models that pystats cannot check.

OTHER_MODELS <- list(
  stats = c("glm.fit", "lm.fit", "nls", "loess", "smooth.spline", "loglin", "ppr", "arima"),
  MASS = c("glm.nb", "polr", "rlm", "lm.ridge", "glmmPQL"), class = c("knn1", "knn.cv"),
  nnet = "nnet", tree = "tree", randomForest = "randomForest", ranger = "ranger", gbm = "gbm",
  e1071 = "svm", mgcv = c("gam", "bam"), gam = "gam",
  lme4 = c("lmer", "glmer"), nlme = c("lme", "gls"), survival = c("coxph", "survreg"),
  rms = c("lrm", "ols"), xgboost = "xgb.train", leaps = "regsubsets", pls = "mvr", ordinal = "clm",
  pscl = c("zeroinfl", "hurdle"), kknn = "train.kknn", FNN = c("knn", "knn.reg")
)
# These have a predict method, but are checked in another way or are no model of a response.
NO_OTHER_MODEL <- c("model_fit", "model_spec", "workflow", "train", "prcomp", "princomp",
                    "preProcess", "dummyVars", "poly", "ns", "bs")
HINTS <- list(
  seed = "set.seed", drop = c("na.omit", "complete.cases", "drop_na"),
  split = c("sample", "sample.int", "sample.split", "createDataPartition", "initial_split", "slice_sample", "sample_n",
            "sample_frac", "cv.glm")
)

explained <- FALSE # Whether this statement's model has been noticed already.
classes_seen <- character()

title_of <- function(at, own) sub("[.](default|formula|data.frame|roc|workflow|model_spec)$", "", if (nzchar(at$inside)) at$inside else own)

log_step <- function(at, kind, title, record) {
  log_event("step", at$line, kind, title_of(at, title), saved(at, paste("a", kind), record))
}

# `inside` says within which packages' functions the call still is the script's own step.
# `wanted` and `record` are functions of the call's value and of its frame.
watch_step <- function(package, name, kind, inside, wanted, record, before = NULL) {
  force(list(kind, inside, wanted, record))
  ends <- function(value) {
    frame <- parent.frame()
    if (busy || is.null(value) || !isTRUE(try(wanted(value, frame), silent = TRUE))) return()
    own <- sys.parent()
    at <- place_of(own)
    title <- if (package %in% c("base", "stats") || kind == "prediction") sub("[.].*", "", name) else paste0(package, "::", name)
    if (grepl(paste0("^$|", inside), at$inside, perl = TRUE)) log_step(at, kind, title, record(value, frame))
  }
  surround(package, name, before, as.call(list(ends, quote(returnValue()))))
}

watch_steps <- function() {
  always <- function(...) TRUE
  for (kind in KINDS) for (name in kind$predictors) local({
    own <- kind
    # One method may call another, as predict.glm calls predict.lm.
    wanted <- function(value, frame) {
      identical(KINDS[kind_of(frame$object)][[1]], own) && !any(frame$type[1] %in% c("terms", "coefficients", "nonzero"))
    }
    watch_step(kind$package, name, "prediction", "::(predict(?![.]cv)|augment|add_pred)", wanted, prediction_step, kind$before)
  })
  watch_step("base", "table", "table", "^(caret::confusionMatrix|yardstick::|stats::xtabs|gmodels::)",
             function(value, frame) length(dim(value)) == 2, table_step)
  watch_step("stats", "step", "fit", "^$", is_checked_model, function(value, frame) fit_step(value))
  watch_step("MASS", "stepAIC", "fit", "^$", is_checked_model, function(value, frame) fit_step(value))
  watch_step("boot", "cv.glm", "cv", "^$", always, function(value, frame) list(value = value$delta[[1]]))
  for (name in c("fit_resamples", "tune_grid", "last_fit")) {
    watch_step("tune", paste0(name, ".workflow"), "cv", paste0("^tune::", name), always, function(value, frame) {
      scores <- tune::collect_metrics(value, summarize = FALSE)
      figures_step(tapply(scores$.estimate, scores$.metric, mean, na.rm = TRUE), hardhat::extract_spec_parsnip(frame$object)$engine)
    })
  }
  watch_step("caret", "train.default", "cv", "^caret::train", function(value, frame) nrow(value$results) > 0, function(value, frame) {
    figures_step(colMeans(value$results[value$perfNames], na.rm = TRUE), value$method)
  })
  in_proc <- "^pROC::(roc|auc|plot|lines)"
  watch_step("pROC", "roc.default", "area", in_proc, function(value, frame) is_whole_area(value$auc),
             function(value, frame) proc_step(value$auc, value))
  watch_step("pROC", "auc.roc", "area", in_proc,
             function(value, frame) is_whole_area(value) && !is.null(frame$roc$original.predictor),
             function(value, frame) proc_step(value, frame$roc))
  watch_step("yardstick", "roc_auc_vec", "area", "^yardstick::", always,
             function(value, frame) area_step(value, frame$estimate))
  watch_step("ROCR", "performance", "area", "^$", function(value, frame) identical(frame$measure, "auc"),
             function(value, frame) area_step(value@y.values[[1]], frame$prediction.obj@predictions[[1]]))
  for (package in names(OTHER_MODELS)) for (name in OTHER_MODELS[[package]]) {
    surround(package, name, as.call(list(other_model_begins, paste0(package, "::", name))), NULL)
  }
}

is_checked_model <- function(model, ...) class(model)[[1]] %in% unlist(lapply(KINDS, `[`, c("class", "subclasses")))

other_model_begins <- function(name) {
  # Every glm and lm comes through these two, and so do many tests of them.
  is_part <- name %in% c("stats::glm.fit", "stats::lm.fit")
  if (busy || (length(running) && (is_part || name == "nnet::nnet"))) return()
  own <- sys.parent()
  at <- place_of(own)
  if (nzchar(at$inside) && (is_part || grepl("^(ggplot2|car|lattice|graphics|stats)::", at$inside))) return()
  explained <<- TRUE
  log_event("unchecked", at$line, title_of(at, name), "pystats does not check this kind of model.")
}

# A model from any other package is known by having a predict method.
notice_model <- function(value) {
  kind <- class(value)[[1]]
  if (!is.object(value) || is.data.frame(value) || kind %in% classes_seen) return()
  classes_seen <<- c(classes_seen, kind)
  if (explained || is_checked_model(value) || kind %in% NO_OTHER_MODEL || inherits(value, "model_fit") || inherits(value, "model_spec")) return()
  predicts <- function(class) !is.null(utils::getS3method("predict", class, TRUE, asNamespace("stats")))
  if (any(vapply(class(value), predicts, NA)) || (isS4(value) && methods::hasMethod("predict", kind))) {
    log_event("unchecked", statement[[1]], paste("a model of class", kind), "pystats does not check this kind of model.")
  }
}

# How the script chooses its rows, so that a port can be told to do the same.
notice_statement <- function(code) {
  explained <<- FALSE
  visit <- function(code) {
    if (!is.call(code) || !any(all.names(code) %in% unlist(HINTS))) return()
    for (hint in names(Filter(function(names) rev(c("", all.names(code[[1]])))[[1]] %in% names, HINTS))) {
      log_event("rows", hint, substr(text_of(if (hint == "seed" && length(code) > 1) code[[2]] else code), 1, 120))
    }
    lapply(as.list(code), visit)
  }
  try(visit(code), silent = TRUE)
}

model_key <- function(model) paste(sprintf("%a", as.double(KINDS[[kind_of(model)]]$key(model))), collapse = " ")

has_converged <- function(model) !isFALSE(model[["converged"]]) && !isTRUE(model[["convergence"]] == 1)

# With several classes, a column for each.
response_numbers <- function(response) {
  if (is.numeric(response) || is.logical(response)) return(response + 0)
  classes <- factor(response)
  diag(nlevels(classes))[classes, , drop = FALSE]
}

fit_step <- function(model, frame = model.frame(model), given = NULL) {
  if (!has_converged(model)) refuse(NOT_CONVERGED)
  name <- kind_of(model)
  kind <- KINDS[[name]]
  response <- model.response(frame)
  usual <- list(y = response_numbers(response), weights = model.weights(frame), classes = levels(response), link = "",
                method = name, family = "multinomial")
  facts <- utils::modifyList(usual, if (is.null(kind$facts)) list() else kind$facts(model, frame, given))
  means <- if (is.null(kind$fitted)) kind$means(on_frame(model, frame), frame, NULL) else kind$fitted(model, frame)
  x <- if (!job$refits) model.matrix(attr(frame, "terms"), frame, model[["contrasts"]])
  if (anyNA(x)) x[is.na(x)] <- 0
  list(
    kind = name, key = model_key(model), formula = text_of(bare_formula(model, frame)),
    means = plain_numbers(means), x = plain_numbers(x), y = plain_numbers(if (!job$refits) facts$y),
    names = as.list(colnames(x)), classes = as.list(facts$classes), family = facts$family, link = facts$link,
    method = facts$method, omitted = length(attr(frame, "na.action")), weighted = length(unique(c(facts$weights))) > 1,
    has_offset = !is.null(model.offset(frame))
  )
}

given_rows <- function(kind, frame) {
  if (!is.null(kind$newdata)) kind$newdata(frame) else if (!eval(quote(missing(newdata)), frame)) frame$newdata
}

prediction_step <- function(value, frame, newdata = given_rows(kind, frame)) {
  model <- frame$object
  kind <- KINDS[[kind_of(model)]]
  means <- kind$means(model, newdata, frame)
  is_link <- identical(frame$type[1], "link") && kind$facts(model, NULL)$link != "identity"
  used <- NULL
  if (job$refits && inherits(model$terms, "terms")) {
    used <- intersect(c(all.vars(delete.response(model$terms)), all.vars(model$call$offset)), names(newdata))
  } else if (job$refits && !is.null(newdata)) {
    newdata <- as_columns(if (is.null(dim(newdata)) && NROW(means) == 1) t(newdata) else newdata)
    used <- names(newdata)
  }
  list(
    key = model_key(model), means = plain_numbers(means), scale = if (is_link) "link" else "response",
    is_new = !is.null(newdata), is_for_picture = !is.null(attr(newdata, "out.attrs")) && NROW(means) >= 1000,
    options = if (!is.null(kind$options)) kind$options(frame),
    columns = sapply(used, function(name) describe_values(newdata[[name]], name), simplify = FALSE)
  )
}

table_step <- function(value, frame) {
  sides <- eval(quote(list(...)), frame)
  if (length(sides) == 1) sides <- sides[[1]]
  list(sides = unname(lapply(sides, function(side) {
    side <- factor(side)
    list(codes = I(as.double(side)), labels = as.list(levels(side)))
  })))
}

# Each metric's mean over the candidates. These fits are R's own, and some engines stop early.
figures_step <- function(means, engine) list(values = as.list(means), stops_early = engine %in% c("glmnet", "nnet", "multinom"))

area_step <- function(value, scores) list(value = as.double(value), scores = I(as.double(as.matrix(scores)[, 1])))

is_whole_area <- function(area) isFALSE(attr(area, "partial.auc"))

proc_step <- function(area, curve) area_step(area / if (attr(area, "percent")) 100 else 1, curve$original.predictor)
