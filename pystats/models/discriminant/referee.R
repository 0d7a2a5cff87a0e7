# What the referee reports of an lda or a qda, and how it predicts.

describe_lda <- function(model, frame) {
  is_linear <- inherits(model, "lda")
  rotation <- if (is_linear) model$scaling else c(aperm(model$scaling, c(2, 1, 3)))
  list(
    classes = as.list(if (is.factor(frame[[1]])) names(model$counts)),
    mu = predict_lda(on_frame(model, frame), if (is.null(model$terms)) plain_columns(frame) else frame)$fit,
    numbers = number_groups(
      Prior = model$prior, Mean = model$means, `Size of coefficient` = if (is_linear) abs(rotation),
      `Singular value` = model$svd, `Log-determinant` = model$ldet
    ),
    parts = number_groups(sizes = model$counts, shares = model$prior, centres = model$means, rotation = rotation, svd = model$svd)
  )
}

predict_lda <- function(model, newdata, type) list(fit = plain_numbers(predict(model, newdata)$posterior))

describe_qda <- describe_lda
predict_qda <- predict_lda
