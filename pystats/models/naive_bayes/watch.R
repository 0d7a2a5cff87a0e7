# How `pystats check` sees a naiveBayes in a script.

KINDS$naive_bayes <- list(
  package = "e1071", fitters = c("naiveBayes.formula", "naiveBayes.default"), predictors = "predict.naiveBayes",
  class = "naiveBayes", passes_missing = TRUE,
  key = function(model) c(model$apriori, unlist(model$tables)),
  table = function(given) list(x = given$x, y = given$y),
  facts = function(model, frame, given) list(y = response_numbers(as.factor(frame[[1]])), classes = names(model$apriori)),
  fitted = function(model, frame) predict(model, frame, type = "raw"),
  before = quote(.newdata <- if (!missing(newdata)) newdata), newdata = function(given) given$.newdata,
  options = function(given) list(threshold = given$threshold, eps = given$eps),
  means = function(model, newdata, given) predict(model, newdata, "raw", given$threshold, given$eps),
  arguments = function(model, given, frame) {
    if (anyNA(frame[[1]]) || any(model$apriori == 0)) refuse("Its response has missing values or an empty class.")
    list(settings = list(laplace = given$laplace))
  }
)
