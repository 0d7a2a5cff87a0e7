# What the referee reports of a knn3, and how it predicts.

fit_knn3 <- function(frame, k) caret::knn3(plain_columns(frame), as.factor(frame[[1]]), k = k)

# A model that stands for a call of class::knn does not need caret. That function tells only the winner's share.
vote_shares <- function(model, x) {
  if (!isTRUE(model$from_class)) {
    found <- attr(caret::knn3Train(model$learn$X, x, droplevels(model$learn$y), model$k), "prob")
    shares <- matrix(0, nrow(found), nlevels(model$learn$y))
    shares[, match(colnames(found), levels(model$learn$y))] <- found
    return(shares)
  }
  share_of <- function(class) {
    winner <- class::knn(model$learn$X, x, factor(model$learn$y == class), model$k, prob = TRUE)
    ifelse(winner == "TRUE", attr(winner, "prob"), 1 - attr(winner, "prob"))
  }
  others <- do.call(cbind, lapply(levels(model$learn$y)[-1], share_of))
  plain_numbers(cbind(1 - rowSums(others), others))
}

describe_knn3 <- function(model, frame) {
  list(mu = vote_shares(model, model$learn$X), numbers = number_groups(Rows = table(model$learn$y)))
}

predict_knn3 <- function(model, newdata, type) {
  list(fit = vote_shares(model, if (is.null(model$terms)) as.matrix(newdata) else plain_columns(new_frame(model, newdata))))
}
