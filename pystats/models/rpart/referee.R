# What the referee reports of a tree, and how it predicts.

fit_rpart <- function(frame, folds = 0L, pruned = NULL, ...) {
  model <- do.call(rpart::rpart, list(model = quote(frame), xval = folds, ...))
  model$control$xval <- max(folds)
  model$call <- quote(rpart())
  if (is.null(pruned)) model else rpart::prune(model, pruned)
}

# In the form that pystats stores.
tree_nodes <- function(model, names) {
  nodes <- model$frame
  counts <- ifelse(nodes$var == "<leaf>", 0, 1 + nodes$ncompete + nodes$nsurrogate)
  before <- cumsum(counts) - counts
  split_at <- function(row) {
    found <- model$splits[row, ]
    variable <- match(rownames(model$splits)[[row]], names)
    sides <- if (found[["ncat"]] > 1) model$csplit[found[["index"]], seq_len(found[["ncat"]])] - 2
    is_ordered <- length(sides) && model$ordered[[variable]]
    list(
      variable = variable - 1, improve = found[["improve"]], count = found[["count"]], adj = found[["adj"]],
      cut = if (is_ordered) sum(sides == sides[[1]]) - 0.5 else found[["index"]],
      below = if (is_ordered) sides[[1]] else found[["ncat"]], levels = if (length(sides) && !is_ordered) I(sides)
    )
  }
  lapply(seq_len(nrow(nodes)), function(at) {
    splits <- lapply(before[[at]] + seq_len(counts[[at]]), split_at)
    is_primary <- seq_along(splits) <= 1 + nodes$ncompete[[at]]
    totals <- if (model$method == "class") nodes$yval2[at, 1 + seq_len(ncol(nodes$yval2) / 2 - 1)]
    list(
      number = as.double(rownames(nodes)[[at]]), count = nodes$n[[at]], weight = nodes$wt[[at]], risk = nodes$dev[[at]],
      value = nodes$yval[[at]] - (model$method == "class"), totals = I(as.double(totals)), complexity = nodes$complexity[[at]],
      splits = splits[is_primary], surrogates = splits[!is_primary], majority = 0
    )
  })
}

# R's own predict reads the wrong columns if the last classes have no rows.
node_means <- function(model, places) {
  if (model$method != "class") return(plain_numbers(model$frame$yval[places]))
  used <- ncol(model$frame$yval2) / 2 - 1
  empty <- matrix(0, length(places), length(attr(model, "ylevels")) - used)
  plain_numbers(cbind(model$frame$yval2[places, 1 + used + seq_len(used), drop = FALSE], empty))
}

describe_rpart <- function(model, frame) {
  nodes <- model$frame
  names <- gsub("^`|`$", "", attr(model$terms, "term.labels"))
  list(
    mu = node_means(model, model$where),
    numbers = number_groups(
      `Rows in node` = nodes$n, `Risk of node` = nodes$dev, `Variable of split` = match(nodes$var[nodes$var != "<leaf>"], names),
      `Complexity table` = model$cptable[, 1:3], `Cross-validation` = model$cptable[, -(1:3)]
    ),
    parts = list(nodes = tree_nodes(model, names), table = plain_numbers(model$cptable))
  )
}

predict_rpart <- function(model, newdata, type) {
  numbered <- model
  numbered$frame$yval <- seq_len(nrow(model$frame))
  list(fit = node_means(model, predict(numbered, newdata, type = "vector")))
}
