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
SERIAL_TYPES <- list(closure = 3L, promise = 5L, vector = c(10L, 13L, 14L, 16L), base_environment = 241L)

refuse <- function(...) stop(errorCondition(paste0(...), class = "rds_refusal"))

is_workspace <- function(path) {
  file <- gzfile(path, "rb")
  on.exit(close(file))
  length(grepRaw("^RD[ABX][1-3]\n", readBin(file, "raw", 5L))) > 0L
}

load_file <- function(path, workspace = FALSE) {
  if (suppressWarnings(is_workspace(path)) != workspace) {
    if (workspace) refuse("it is not a workspace from R's save(). If it is from saveRDS(), name it .rds")
    refuse("it is a workspace from R's save() (.RData). With that extension, read_file reads a table from it")
  }
  file <- gzfile(path, "rb")
  on.exit(close(file))
  if (workspace) readBin(file, "raw", 5L) # After this mark, a workspace is stored like any one object.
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
  marks <- as.list(attributes(x))
  marks$row.names <- .row_names_info(x, 0L) # as stored, so automatic ones stay automatic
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
  if (depth > 2L * DEEPEST) refuse("its formula or call is nested too deeply")
  if (typeof(x) == "symbol") {
    return(x)
  }
  if (typeof(x) != "language") {
    short <- typeof(x) %in% VECTOR_TYPES && !is.object(x) && !isS4(x) && length(x) <= 1000L
    return(if (short) `attributes<-`(x, NULL) else as.name("<value>"))
  }
  # A sum of 1,000 terms is nested 1,000 deep in its first operand, so a loop follows that one.
  chain <- list(parts_of(x))
  while (length(parts <- chain[[length(chain)]]) > 1L && typeof(parts[[2L]]) == "language") {
    chain[[length(chain)]][2L] <- list(NULL)
    chain[[length(chain) + 1L]] <- parts_of(parts[[2L]])
  }
  copy <- NULL
  for (parts in rev(chain)) {
    parts <- lapply(parts, plain_code, depth + 1L)
    if (!is.null(copy)) parts[[2L]] <- copy
    copy <- if (identical(parts[[1L]], quote(`function`))) as.name("<function>") else as.call(parts)
  }
  copy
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

# The stored environment, from `scope` upwards, that binds a name; or NULL.
binding_scope <- function(name, scope) {
  for (step in seq_len(DEEPEST)) {
    if (typeof(scope) != "environment" || is.object(scope)) break
    # R saves only the names of these, so what they hold is this R's and not the file's.
    shared <- any(vapply(list(globalenv(), baseenv(), emptyenv(), .BaseNamespaceEnv), identical, NA, scope))
    if (shared || exists(".__NAMESPACE__.", scope, inherits = FALSE)) break
    if (exists(name, scope, inherits = FALSE)) {
      return(scope)
    }
    scope <- parent.env(scope)
  }
  NULL
}

# "vector" or "function" where reading the binding would run nothing, and otherwise "other".
# A function's argument stays a promise after it has its value, and R has no way to ask whether it has.
# So the binding is copied, unforced, to an environment of its own, whose serialization tells.
binding_kind <- function(name, scope) {
  if (is.null(scope) || bindingIsActive(name, scope)) {
    return("other")
  }
  box <- new.env(hash = FALSE, parent = emptyenv())
  .Internal(importIntoEnv(box, "v", scope, name))
  bytes <- serialize(box, NULL, version = 2L, refhook = function(other) if (!identical(other, box)) "")
  # The value starts after 43 bytes. Each item opens with four bytes, the last of which is its type.
  types <- as.integer(bytes[43L + c(4L, 8L, 12L)])
  has_attributes <- bitwAnd(as.integer(bytes[[46L]]), 2L) > 0L
  if (types[[1L]] == SERIAL_TYPES$promise && !has_attributes) {
    types <- types[-seq_len(if (types[[2L]] == SERIAL_TYPES$base_environment) 2L else 1L)]
  }
  type <- types[[1L]]
  if (type %in% SERIAL_TYPES$vector) "vector" else if (type == SERIAL_TYPES$closure) "function" else "other"
}

stored_value <- function(name, scope) {
  scope <- binding_scope(name, scope)
  if (binding_kind(name, scope) == "vector") plain_or_null(scope[[name]])
}

is_stored_function <- function(name, scope) binding_kind(name, binding_scope(name, scope)) == "function"
