# Looking into a stranger's object without running any of it.
#
# R runs code when it meets a promise or an active binding, and when a generic such as `$`, length()
# or names() meets a class. So every part is checked with typeof() and loses its class before use.

DEEPEST <- 50L
VECTOR_TYPES <- c("NULL", "logical", "integer", "double", "complex", "character", "raw")
KEPT_ATTRIBUTES <- c("names", "dim", "dimnames", "levels", "tzone", "units", "row.names")
# R itself supplies the methods of these classes, or they have none.
KEPT_CLASSES <- c(
  "data.frame", "factor", "ordered", "Date", "POSIXct", "POSIXlt", "POSIXt", "difftime", "integer64", "table"
)
EMPTY_CLASSES <- c("AsIs", "matrix", "array", "list", "poly", "basis", "ns", "bs", "glue", "vctrs_list_of")

refuse <- function(...) stop(errorCondition(paste0(...), class = "rds_refusal"))

load_file <- function(path) {
  file <- gzfile(path, "rb")
  on.exit(close(file))
  withCallingHandlers({
    loaded <- list(readRDS(file))
    readBin(file, "raw", 1L) # R compares the checksum only on reaching the end.
  }, warning = function(condition) {
    # An object may mention a package that we lack. Any other warning means lost content.
    if (!grepl(".GlobalEnv", conditionMessage(condition), fixed = TRUE)) stop(conditionMessage(condition))
    invokeRestart("muffleWarning")
  })
  loaded[[1L]]
}

attribute <- function(x, name) {
  if (typeof(attr(x, name, exact = TRUE)) != "promise") attr(x, name, exact = TRUE)
}

classes_of <- function(x) {
  if (typeof(oldClass(x)) == "character") as.vector(unclass(oldClass(x))) else character()
}

# A list's element, by its exact name.
field <- function(x, name) {
  if (typeof(x) == "list" && typeof(.subset2(x, name)) != "promise") .subset2(x, name)
}

describe_kind <- function(x) {
  if (length(classes_of(x))) paste("an object of class", classes_of(x)[[1L]]) else paste("an R", mode(x))
}

# A copy that holds only data, or a refusal.
plain <- function(x, where = "it", depth = 0L) {
  if (depth > DEEPEST) refuse("it is nested more than ", DEEPEST, " deep, which is the limit")
  if (typeof(x) == "promise") refuse(where, " holds code waiting to be run")
  classes <- classes_of(x)
  kept <- intersect(classes, KEPT_CLASSES)
  foreign <- !length(kept) && length(classes) && !any(classes %in% EMPTY_CLASSES)
  if (isS4(x) || !typeof(x) %in% c(VECTOR_TYPES, "list") || foreign && typeof(x) == "list") {
    refuse(where, " holds ", describe_kind(x), ". Only a data frame, plain data, a glm or an lm can be read")
  }
  if (is.null(x)) {
    return(NULL)
  }
  if (foreign) warning(where, " had the R class ", classes[[1L]], "; only its underlying values were read.")
  marks <- attributes(x)
  marks <- lapply(marks[names(marks) %in% KEPT_ATTRIBUTES], plain, where, depth + 1L)
  attributes(x) <- NULL
  is_frame <- "data.frame" %in% kept
  if (typeof(x) == "list") {
    labels <- if (is.null(marks$names)) seq_along(x) else sQuote(marks$names, FALSE)
    places <- if (where == "it") paste(if (is_frame) "column" else "element", labels) else rep(where, length(x))
    x <- lapply(seq_along(x), function(i) plain(x[[i]], places[[i]], depth + 1L))
  }
  attributes(x) <- c(marks, if (length(kept)) list(class = kept))
  if (is_frame && any(vapply(x, NROW, 0) != nrow(x))) refuse("its columns differ in length, so it is damaged")
  x
}

plain_or_null <- function(x) tryCatch(suppressWarnings(plain(x)), rds_refusal = function(refusal) NULL)

# A copy of an expression in which anything but names, calls and short constants is the name `<value>`.
plain_code <- function(x, depth = 0L) {
  if (depth > 10000L) refuse("its formula is too long")
  if (typeof(x) == "symbol") {
    return(x)
  }
  if (typeof(x) == "language") {
    return(as.call(lapply(parts_of(x), plain_code, depth + 1L)))
  }
  short <- typeof(x) %in% VECTOR_TYPES && !is.object(x) && !isS4(x) && length(x) <= 1000L
  if (short) `attributes<-`(x, NULL) else as.name("<value>")
}

parts_of <- function(call) {
  if (typeof(call) != "language") {
    return(list())
  }
  parts <- as.vector(unclass(call), "list")
  `attributes<-`(parts, list(names = names(parts)))
}

code_text <- function(x, exact = TRUE) {
  control <- c("keepInteger", "keepNA", if (exact) "digits17")
  paste(trimws(deparse(plain_code(x), 500L, backtick = TRUE, control = control)), collapse = " ")
}

# The vector that a name has in a stored environment or its parents, or NULL.
stored_value <- function(name, scope) {
  for (step in seq_len(DEEPEST)) {
    if (typeof(scope) != "environment" || is.object(scope)) break
    # R saves no part of these, so what they hold is this R's and not the file's.
    if (any(vapply(list(globalenv(), baseenv(), emptyenv(), .BaseNamespaceEnv), identical, NA, scope))) break
    if (exists(name, scope, inherits = FALSE)) {
      return(if (!bindingIsActive(name, scope)) settled_value(name, scope))
    }
    scope <- parent.env(scope)
  }
  NULL
}

# A function's argument stays a promise after it has its value, and R has no way to ask whether it has.
# So the binding is copied, unforced, to an environment of its own, whose serialization tells.
settled_value <- function(name, scope) {
  box <- new.env(hash = FALSE, parent = emptyenv())
  .Internal(importIntoEnv(box, "v", scope, name))
  bytes <- serialize(box, NULL, version = 2L, refhook = function(other) if (!identical(other, box)) "")
  types <- as.integer(bytes[43L + c(4L, 8L, 12L)]) # The binding starts after 43 bytes; each item with its type.
  promise <- 5L
  base_environment <- 241L
  if (types[[1L]] == promise && bitwAnd(as.integer(bytes[[46L]]), 2L) == 0L) {
    types <- types[-seq_len(if (types[[2L]] == base_environment) 2L else 1L)]
  }
  vectors <- c(logical = 10L, integer = 13L, double = 14L, character = 16L)
  if (types[[1L]] %in% vectors) plain_or_null(box$v)
}
