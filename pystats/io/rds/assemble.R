# What every kind needs to build R's own object from a fit made in Python. All code text here was accepted by
# the Python parser and written out again from its tree.

# R's default level takes several times as long, and makes numbers hardly any smaller.
save_quickly <- function(value, path) {
  force(value)
  file <- gzfile(path, "wb", compression = 1L)
  on.exit(close(file))
  saveRDS(value, file)
}

disagree <- function(what) {
  stop("R and pystats disagree on ", what, ", so nothing was saved. Run ps.compare to see where the two part.")
}

is_close <- function(ours, theirs, tolerance = 1e-7, slack = 0) {
  length(ours) == length(theirs) && isTRUE(all(abs(ours - theirs) <= tolerance * max(abs(theirs), 0) + slack))
}

# A saved file holds only the name of these parents. Reading it loads splines, so ns() and bs() are found.
formula_scope <- function(parts) {
  parent <- if (parts$needs_splines) asNamespace("splines") else globalenv()
  if (length(parts$env)) list2env(parts$env, parent = parent) else parent
}

as_column <- function(value) {
  if (is.matrix(value$values)) `colnames<-`(value$values, value$headings) else value$values
}

# The formula's variables computed from a table, as predict() would; NULL unless they are the model's.
recomputed <- function(predvars, scope, data, rows, values) {
  found <- tryCatch(suppressWarnings(eval(predvars, data, scope)), error = function(condition) NULL)
  found <- lapply(found, function(column) if (is.matrix(column)) column[rows, , drop = FALSE] else column[rows])
  same <- function(ours, theirs) {
    if (is.factor(ours)) {
      return(identical(as.character(ours), as.character(theirs)))
    }
    is_close(as.double(ours), as.double(theirs))
  }
  if (length(found) && all(mapply(same, values, found))) found
}

# Only the rows and levels that the model used. Text becomes factors, whose order no locale can change.
shareable_data <- function(parts, frame) {
  data <- droplevels(parts$data[parts$kept, , drop = FALSE])
  for (name in intersect(names(data), names(frame))) {
    if (is.character(data[[name]])) data[[name]] <- frame[[name]]
  }
  `attr<-`(data, "row.names", attr(frame, "row.names"))
}

assemble_frame <- function(parts, call) {
  scope <- formula_scope(parts)
  terms <- terms(eval(str2lang(parts$formula), scope))
  calls <- lapply(parts$predvars, function(one) {
    code <- str2lang(one$code)
    for (name in one$constants) code[name] <- list(eval(code[[name]], baseenv()))
    code
  })
  predvars <- as.call(c(quote(list), calls))
  values <- lapply(parts$values, as_column)
  if (!is.null(parts$data)) {
    theirs <- recomputed(predvars, scope, parts$data, parts$kept, values)
    if (is.null(theirs)) disagree("the values of the formula's variables")
    keeps_class <- vapply(values, function(value) is.null(attributes(value)), NA) # integers and dates
    values[keeps_class] <- theirs[keeps_class]
  }
  attr(terms, "predvars") <- as.call(c(quote(list), values))
  frame <- model.frame(terms, na.action = NULL)
  terms <- `attr<-`(attr(frame, "terms"), "predvars", predvars)
  attr(frame, "terms") <- terms
  if (!is.null(call$weights)) frame[["(weights)"]] <- parts$weights
  if (!is.null(call$offset) && !is.null(parts$offset)) {
    frame[["(offset)"]] <- parts$offset - if (length(attr(terms, "offset"))) model.offset(frame) else 0
  }
  if (is.null(parts$rows)) {
    return(frame)
  }
  labels <- attr(parts$rows, "row.names")
  if (length(parts$omitted)) {
    kind <- if (parts$na_action == "exclude") "exclude" else "omit"
    attr(frame, "na.action") <- structure(parts$omitted, names = labels[parts$omitted], class = kind)
    labels <- labels[-parts$omitted]
  }
  `attr<-`(frame, "row.names", labels)
}

chosen_contrasts <- function(parts) eval(str2lang(parts$call)$contrasts, baseenv())

checked_matrix <- function(parts, frame) {
  x <- model.matrix(attr(frame, "terms"), frame, chosen_contrasts(parts))
  if (!identical(as.character(colnames(x)), as.character(parts$names))) disagree("the model's columns")
  x
}
