# What a file holds, as plain data for Python. A stored object is touched only through inert.R.

read_file <- function(path) {
  x <- load_file(path)
  if (!"workflow" %in% classes_of(x)) return(describe_object(x))
  recipe <- describe_recipe(Reduce(field, c("pre", "mold", "blueprint", "recipe"), x), x)
  c(describe_object(field(field(x, "fit"), "fit")), list(recipe = recipe))
}

describe_object <- function(x) {
  if ("model_fit" %in% classes_of(x)) {
    model <- field(x, "fit")
    if (!is_model(model)) refuse("its parsnip fit holds ", describe_kind(model), ", not a glm or lm")
    levels <- plain_or_null(field(x, "lvl"))
    parsnip <- list(levels = texts(levels), ordered = isTRUE(plain_or_null(field(x, "ordered"))))
    return(list(model = describe_model(model, levels), parsnip = parsnip))
  }
  if (is_model(x)) {
    return(list(model = describe_model(x), parsnip = plain_or_null(attribute(x, "pystats_parsnip"))))
  }
  list(value = plain(x), note = texts(attribute(x, "pandas_types")))
}

is_model <- function(x) any(c("glm", "lm") %in% classes_of(x))

numbers <- function(x) {
  x <- plain_or_null(x)
  if (length(x) && is.atomic(x)) I(as.double(x))
}

fields <- function(x, names, read) lapply(stats::setNames(nm = names), function(name) read(field(x, name)))

texts <- function(x) as.list(as.character(plain_or_null(x)))

describe_model <- function(model, classes = NULL) {
  kinds <- grep("^butchered_", classes_of(model), value = TRUE, invert = TRUE)
  if (length(other <- setdiff(kinds, c("glm", "lm")))) {
    refuse("it holds a model of class ", other[[1L]], ". Only a plain glm or lm can be reproduced")
  }
  terms <- field(model, "terms")
  if (length(parts_of(terms)) != 3L || is.null(numbers(attribute(terms, "response")))) {
    refuse("the model has lost its terms")
  }
  call <- parts_of(field(model, "call"))[-1L]
  arguments <- lapply(call[intersect(names(call), c("weights", "subset", "offset", "na.action"))], plain_code)
  code <- as.expression(c(plain_code(terms), arguments))
  read <- all.vars(code)
  scope <- attribute(terms, ".Environment")
  figures <- c(
    "coefficients", "residuals", "fitted.values", "linear.predictors", "weights", "prior.weights", "offset",
    "deviance", "null.deviance", "aic", "dispersion", "df.residual", "df.null", "iter", "converged", "boundary"
  )
  found <- list(
    fitter = if ("glm" %in% kinds) "glm" else "lm",
    method = if (is.function(field(model, "method"))) "<function>" else toString(texts(field(model, "method"))),
    formula = code_text(terms),
    variables = describe_variables(terms),
    names = texts(attribute(field(model, "coefficients"), "names")),
    levels = lapply(plain_or_null(field(model, "xlevels")), as.list),
    classes = as.list(classes),
    contrasts = describe_contrasts(field(model, "contrasts")),
    family = describe_family(field(model, "family")),
    control = fields(field(model, "control"), c("maxit", "epsilon"), numbers),
    call = lapply(seq_along(call), function(i) list(names(call)[i], code_text(call[[i]], exact = FALSE))),
    arguments = lapply(arguments, code_text),
    env = lapply(stats::setNames(nm = read), stored_value, scope),
    redefined = as.list(Filter(function(name) is_stored_function(name, scope), setdiff(all.names(code), read))),
    figures = fields(model, figures, numbers),
    triangle = describe_triangle(model)
  )
  c(found, describe_rows(model))
}

describe_variables <- function(terms) {
  written <- parts_of(attribute(terms, "variables"))[-1L]
  repeated <- parts_of(attribute(terms, "predvars"))[-1L]
  if (!length(repeated)) repeated <- written
  kinds <- texts(attribute(terms, "dataClasses"))
  lapply(seq_along(written), function(i) {
    parts <- parts_of(repeated[[i]])
    named <- parts[nzchar(as.character(names(parts)))]
    list(
      written = code_text(written[[i]]),
      repeated = code_text(repeated[[i]]),
      same_input = identical(function_and_input(repeated[[i]]), function_and_input(written[[i]])),
      # What poly() and its like learned stands among the arguments, as numbers.
      learned = lapply(named, function(part) {
        value <- unlist(plain_or_null(part))
        if (is.numeric(value)) I(as.double(value))
      }),
      polynomials = describe_polynomials(plain_or_null(field(named, "coefs"))),
      kind = if (i <= length(kinds)) kinds[[i]]
    )
  })
}

function_and_input <- function(call) unname(lapply(utils::head(parts_of(call), 2L), code_text))

describe_polynomials <- function(coefs) {
  lapply(if ("alpha" %in% names(coefs)) list(coefs) else unname(coefs), function(one) {
    list(numbers(field(one, "alpha")), numbers(field(one, "norm2")))
  })
}

describe_contrasts <- function(contrasts) {
  fields(contrasts, unlist(texts(attribute(contrasts, "names"))), function(coding) {
    coding <- plain_or_null(coding)
    if (is.character(coding)) return(coding[[1L]])
    if (!is.matrix(coding) || !is.numeric(coding)) refuse("its contrasts are neither a name nor a plain matrix")
    list(values = matrix(as.double(coding), nrow(coding)), headings = as.list(colnames(coding)))
  })
}

describe_family <- function(family) {
  scope_of <- function(name) if (typeof(field(family, name)) == "closure") environment(field(family, name))
  # R's own functions live in the stats namespace, or in a call to one of its functions.
  is_stock <- function(name) {
    scope <- scope_of(name)
    is.null(scope) || identical(scope, asNamespace("stats")) || identical(parent.env(scope), asNamespace("stats"))
  }
  list(
    name = toString(texts(field(family, "family"))),
    link = toString(texts(field(family, "link"))),
    variance = toString(texts(field(family, "varfun"))),
    exponent = numbers(stored_value("lambda", scope_of("linkinv"))),
    replaced = as.list(Filter(Negate(is_stock), c("linkinv", "mu.eta", "variance", "dev.resids")))
  )
}

# The top rows of the QR decomposition, with the columns in the order that `pivot` gives.
describe_triangle <- function(model) {
  decomposition <- field(model, "qr")
  packed <- plain_or_null(field(decomposition, "qr"))
  if (!is.matrix(packed) || !length(packed)) packed <- plain_or_null(field(model, "R"))
  if (is.matrix(packed) && length(packed)) {
    top <- unname(packed[seq_len(min(dim(packed))), , drop = FALSE])
    list(rows = top, pivot = numbers(field(decomposition, "pivot")))
  }
}

# Each column of a stored table that is plain data.
plain_columns <- function(table) {
  if (!"data.frame" %in% classes_of(table)) {
    return(NULL)
  }
  columns <- lapply(seq_along(unclass(table)), function(i) plain_or_null(.subset2(table, i)))
  stats::setNames(columns, unlist(texts(attribute(table, "names"))))
}

as_table <- function(columns, labels) {
  fits <- vapply(columns, function(column) is.atomic(column) && length(column) == length(labels), NA)
  structure(columns[fits], row.names = labels, class = "data.frame")
}

# Names such as "17" were row numbers.
as_row_names <- function(labels) {
  if (!is.character(labels)) {
    return(labels)
  }
  counts <- suppressWarnings(as.integer(labels))
  if (!anyNA(counts) && all(counts > 0L) && all(as.character(counts) == labels)) counts else labels
}

describe_value <- function(column) {
  if (is.character(column)) column <- factor(column)
  list(
    values = numbers(unclass(column)),
    levels = if (is.factor(column)) as.list(levels(column)),
    headings = if (is.matrix(column)) as.list(c(colnames(column), character(ncol(column)))[seq_len(ncol(column))]),
    type = typeof(column),
    unit = if (inherits(column, "Date")) "dates" else if (inherits(column, "POSIXct")) "times" else
      if (inherits(column, "difftime")) attr(column, "units")
  )
}

describe_rows <- function(model) {
  frame <- plain_columns(field(model, "model"))
  labels <- plain_or_null(attribute(field(model, "model"), "row.names"))
  if (!length(frame) || !length(labels)) {
    frame <- NULL
    labels <- plain_or_null(attribute(field(model, "residuals"), "names"))
    if (!length(labels)) labels <- seq_along(numbers(field(model, "residuals")))
  }
  omitted <- plain_or_null(unclass(field(model, "na.action")))
  found <- list(omitted = I(as.integer(omitted) - 1L), exclude = "exclude" %in% classes_of(field(model, "na.action")))
  if (!length(labels)) {
    return(found)
  }
  # Every row that passed `subset`, complete or not.
  every <- labels <- as_row_names(labels)
  if (length(omitted)) {
    every[length(labels) + length(omitted)] <- NA
    every[-omitted] <- labels
    every[omitted] <- as_row_names(if (is.null(names(omitted))) as.vector(omitted) else names(omitted))
  }
  found$rows <- as_table(list(), every)
  if (length(frame)) {
    found$frame <- lapply(frame, describe_value)
    found$frame_table <- as_table(frame, labels)
  }
  if (length(data <- plain_columns(field(model, "data")))) {
    data_labels <- as_row_names(plain_or_null(attribute(field(model, "data"), "row.names")))
    found$data <- as_table(data, data_labels)
    found$positions <- I(match(every, data_labels, nomatch = 0L) - 1L)
  }
  if (is.null(frame)) found$weighted_matrix <- weighted_matrix(field(model, "qr"))
  found
}

# With model = FALSE, the QR decomposition is the last trace of the predictors.
weighted_matrix <- function(decomposition) {
  parts <- fields(decomposition, c("qr", "qraux", "pivot", "rank"), plain_or_null)
  whole <- is.matrix(parts$qr) && nrow(parts$qr) > ncol(parts$qr) && length(parts$qraux) == ncol(parts$qr)
  if (whole && isTRUE(parts$rank %in% seq_len(ncol(parts$qr)))) {
    parts$rank <- ncol(parts$qr) # The aliased columns were rotated too.
    unname(qr.X(structure(parts, class = "qr")))
  }
}
