# How `pystats check` sees nearest neighbours in a script. A call of class::knn is a fit and a prediction at once.

KINDS$knn3 <- list(
  package = "caret", fitters = paste0("knn3", c(".formula", ".matrix", ".data.frame")), predictors = "predict.knn3",
  class = "knn3", key = function(model) c(model$k, dim(model$learn$X), colSums(model$learn$X * as.integer(model$learn$y))),
  table = function(given) if (is.null(given$cl)) list(x = given$x, y = given$y) else list(x = given$train, y = as.factor(given$cl)),
  facts = function(model, frame, given) list(method = paste("knn, k =", model$k)),
  fitted = function(model, frame) {
    distances <- sqrt(rowSums(scale(model$learn$X, scale = FALSE)^2))
    distances / (distances + if (any(distances > 0)) mean(distances) else 1)
  },
  means = function(model, newdata, given) predict_knn3(model, newdata)$fit,
  arguments = function(model, given, frame) {
    if (length(model$theDots)) refuse("pystats has no l or use.all for nearest neighbours.")
    list(settings = list(k = model$k))
  },
  watch = function() {
    ends <- function(value) {
      given <- parent.frame()
      own <- sys.parent()
      model <- if (!is.null(value)) structure(class = "knn3", list(
        learn = list(X = as.matrix(given$train), y = as.factor(given$cl)), k = min(given$k, nrow(given$train)),
        theDots = c(if (given$l > 0) "l", if (!given$use.all) "use.all"), from_class = TRUE
      ))
      fit_ends("knn3", model, given, own)
      if (busy || is.null(model) || nzchar((at <- place_of(own))$inside)) return()
      log_step(at, "prediction", "knn", prediction_step(value, list2env(list(object = model)), given$test))
    }
    surround("class", "knn", as.call(list(fit_begins, "knn3")), as.call(list(ends, quote(returnValue()))))
  }
)
