# Fitting and using any R model. All code that arrives here was written by pystats, from trees that it accepted.

# Evaluate `value` with pystats' random stream in place of R's own.
on_stream <- function(seed, package, value) {
  loadNamespace(package)  # First, since loading a package may draw numbers.
  own <- globalenv()$.Random.seed
  on.exit(if (is.null(own)) rm(".Random.seed", envir = globalenv()) else assign(".Random.seed", own, globalenv()))
  assign(".Random.seed", suppressWarnings(as.integer(seed)), globalenv())
  force(value)
  seed <- as.numeric(globalenv()$.Random.seed)
  list(value = value, seed = replace(seed, is.na(seed), -2^31))
}

# Evaluate `value` where the formula's other names can be found, even if the model has dropped its environment.
with_values <- function(env, value) {
  attach(formula_values(env), name = "pystats", warn.conflicts = FALSE)
  on.exit(detach("pystats"))
  value
}

formula_values <- function(env) c(list(ns = splines::ns, bs = splines::bs), lapply(env, as_typed))

# In R, 200 is a double, and prints in a call without an L.
as_typed <- function(value) if (is.integer(value)) value + 0 else value

# The arguments of a call. A long value stands there under a name, which `scope` then holds.
call_arguments <- function(arguments, scope, taken = NULL) {
  Map(function(argument, name) {
    if (!is.null(argument$code)) return(str2lang(argument$code))
    value <- as_typed(argument$value)
    if (is.null(value) || (is.vector(value) && is.atomic(value) && length(value) <= 10)) return(value)
    while (name %in% c(taken, names(scope))) name <- paste0(".", name)
    assign(name, value, scope)
    as.name(name)
  }, arguments, as.character(names(arguments)))
}

call_with <- function(f, leading, arguments) {
  scope <- list2env(c(list(f = f), leading), parent = globalenv())
  eval(as.call(c(quote(f), lapply(names(leading), as.name), call_arguments(arguments, scope))), scope)
}

argument_names <- function(functions) as.list(unique(unlist(lapply(Filter(is.function, functions), formalArgs))))

fitting_arguments <- function(package, name) {
  exported <- getNamespaceExports(package)
  related <- mget(paste0(name, c("", ".formula", ".default", ".control")), asNamespace(package), ifnotfound = NA)
  list(exported = as.list(exported), arguments = if (name %in% exported) argument_names(related))
}

fitted_model <- function(package, name, formula, data, data_name, arguments, env, beside) {
  scope <- list2env(formula_values(env), parent = asNamespace(package))
  kept <- names(scope)
  # Some functions look for their weights beside the table, not in it.
  list2env(data[intersect(unlist(beside), names(data))], scope)
  while (data_name %in% c(names(scope), name)) data_name <- paste0(".", data_name)
  assign(data_name, data, scope)
  arguments <- call_arguments(arguments, scope, names(data))
  call <- as.call(c(as.name(name), str2lang(formula), data = as.name(data_name), arguments))
  model <- with_values(env, eval(call, scope))
  facts <- describe_model(model)
  # The formula holds on to `scope`, and the model should carry no more rows than R's own would.
  rm(list = setdiff(names(scope), kept), envir = scope)
  c(facts, list(model = serialize(model, NULL)))
}

describe_model <- function(model) {
  quietly <- function(value) tryCatch(suppressWarnings(value), error = function(e) NULL)
  family <- quietly(c(model$distribution$name))  # gbm's word for it
  link <- quietly(family(model)$link)
  family <- c(family, quietly(family(model)$family))
  binomial <- any(family %in% c("binomial", "quasibinomial", "bernoulli", "adaboost"))
  methods <- lapply(.class2(model), function(class) utils::getS3method("predict", class, optional = TRUE))
  list(
    classes = as.list(unname(class(model))),
    binomial = binomial,
    classifies = is.factor(quietly(fitted(model))),
    has_link = inherits(model, c("glm", "merMod", "gbm")) && (binomial || any(link != "identity", family == "poisson")),
    predict_arguments = argument_names(methods)
  )
}

as_part <- function(value) {
  if (is.character(value)) value <- factor(value)
  if (is.matrix(value) && ncol(value) == 1 && is.null(colnames(value))) value <- value[, 1]
  list(
    values = if (is.matrix(value)) matrix(as.numeric(value), nrow(value)) else I(as.numeric(value)),
    headings = if (is.matrix(value)) as.list(colnames(value)),
    levels = as.list(levels(value))
  )
}

# A prediction, with whatever comes beside it for each row.
beside_rows <- function(value) {
  if (is.data.frame(value)) value <- as.matrix(value)
  if (!is.list(value)) {
    extras <- attributes(value)[intersect(c("probabilities", "decision.values"), names(attributes(value)))]
    if (length(dim(value)) == 3 && dim(value)[3] == 1) value <- array(value, dim(value)[1:2], dimnames(value)[1:2])
    if (length(dim(value)) > 2) stop("its predict gives several tables at once. Ask for one")
    return(c(list(fit = value), extras))
  }
  value <- value[setdiff(names(value), c("residual.scale", "df"))]
  Filter(function(part) is.atomic(part) && NROW(part) == NROW(value[[1]]), value)
}

as_parts <- function(value) if (!is.null(value)) lapply(beside_rows(value), as_part)

# The part of a prediction that is of this sort, or NULL.
of_sort <- function(value, sort, labels, asked) {
  for (part in beside_rows(value)) {
    one_column <- is.numeric(part) && NCOL(part) == 1
    if (sort == "numbers" && one_column) return(as.vector(part))
    if (sort == "classes" && (is.factor(part) || is.character(part))) return(part)
    if (sort == "probabilities" && is.numeric(part) && all(part >= 0 & part <= 1, na.rm = TRUE)) {
      if (one_column && asked && length(labels) == 2) return(as.vector(part))
      if (is.matrix(part) && all(labels %in% colnames(part))) return(part[, labels, drop = FALSE])
    }
  }
}

predicted <- function(model, newdata, attempts, sort, labels) {
  leading <- c(list(model = model), if (!is.null(newdata)) list(newdata = newdata))
  start <- globalenv()$.Random.seed
  failure <- NULL
  for (attempt in attempts) {
    assign(".Random.seed", start, globalenv())
    value <- tryCatch(suppressMessages(call_with(predict, leading, attempt)), error = function(e) e)
    if (inherits(value, "error")) {
      failure <- value
      next
    }
    if (sort != "any") value <- of_sort(value, sort, unlist(labels), length(attempt) > 0)
    if (length(parts <- as_parts(value))) return(parts)
  }
  stop(if (is.null(failure)) paste("its predict gives no", sub("any", "value for each row", sort)) else failure)
}

printed <- function(value) paste0(paste(utils::capture.output(print(value)), collapse = "\n"), "\n")

parts_of <- function(model) if (isS4(model)) methods::slotNames(model) else names(model)

summarised <- function(model, options) {
  lines <- utils::capture.output(found <- withVisible(call_with(summary, list(model = model), options)))
  table <- if (is.list(found$value)) Find(is.matrix, unclass(found$value)[c("coefficients", "p.table", "tTable")])
  list(text = paste(c(lines, if (found$visible) printed(found$value)), collapse = "\n"), coefficients = table)
}

coefficients_of <- function(model) {
  found <- coef(model)
  if (is.data.frame(found)) as.matrix(found) else unclass(found)
}

likelihood <- function(model) {
  value <- logLik(model)
  list(as.numeric(value), attr(value, "df"), if (is.null(attr(value, "nobs"))) nobs(model) else attr(value, "nobs"))
}

compared <- function(model, others, test) {
  models <- c(list(model), others)
  names(models) <- paste0("model", seq_along(models))
  found <- call_with(anova, models, if (!is.null(test)) list(test = list(value = test)))
  data.frame(unclass(found), row.names = rownames(as.data.frame(found)), check.names = FALSE)
}

tidied <- function(model, verb, options) {
  loadNamespace(if (inherits(model, c("merMod", "lme"))) "broom.mixed" else "broom")
  as.data.frame(call_with(getExportedValue("generics", verb), list(model = model), options))
}

# Each page that `draw` makes, as a PNG.
drawn <- function(draw, options, size, resolution) {
  dir.create(folder <- tempfile())
  on.exit(unlink(folder, recursive = TRUE))
  grDevices::png(file.path(folder, "%04d.png"), size[1], size[2], "in", res = resolution)
  tryCatch({
    picture <- call_with(draw, list(), options)
    if (inherits(picture, c("trellis", "ggplot"))) print(picture)
  }, finally = grDevices::dev.off())
  pages <- lapply(dir(folder, full.names = TRUE), function(page) readBin(page, "raw", file.size(page)))
  if (length(pages)) pages
}
