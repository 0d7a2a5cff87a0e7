# What the referee reports of a naiveBayes, and how it predicts.

fit_naive_bayes <- function(frame, laplace = 0) {
  in_terms <- apply(attr(attr(frame, "terms"), "factors") > 0, 2, which)
  X <- lapply(frame[in_terms], function(column) if (is.character(column)) factor(column) else column)
  X <- as.data.frame(X, check.names = FALSE)
  Y <- factor(frame[[1]])
  e1071::naiveBayes(x = X, y = Y, laplace = laplace)
}

describe_naive_bayes <- function(model, frame) {
  list(
    classes = as.list(if (is.factor(frame[[1]])) names(model$apriori)),
    mu = plain_numbers(predict(model, frame, type = "raw")),
    numbers = number_groups(Rows = model$apriori, Table = unlist(lapply(model$tables, t)))
  )
}

predict_naive_bayes <- function(model, newdata, ...) {
  list(fit = plain_numbers(predict(model, new_frame(model, newdata), type = "raw", ...)))
}
