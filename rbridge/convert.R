# R values to and from the nodes described in wire.py: list(kind, data, attribute names, attributes).

unpack <- function(node, buffers) {
  data <- node[[2L]]
  value <- switch(node[[1L]],
    plain = data,
    buffer = buffers[[data]],
    text = unpack_text(data, buffers),
    list = lapply(data, unpack, buffers),
    object = unserialize(unpack(data, buffers))
  )
  if (length(node[[3L]])) {
    attributes(value) <- `names<-`(lapply(node[[4L]], unpack, buffers), node[[3L]])
  }
  value
}

unpack_text <- function(data, buffers) {
  words <- readBin(unpack(data[[1L]], buffers), "character", data[[2L]])
  Encoding(words) <- "UTF-8"
  words[unpack(data[[3L]], buffers)]
}

# Classes that are only a label on their values. Python has no faithful form for any other.
CONVERTED_CLASSES <- c(
  "AsIs", "factor", "Date", "POSIXct", "difftime", "integer64", "table", "matrix", "array",
  "ts", "logLik", "noquote", "glue", "poly", "basis"
)
CONVERTED_ATTRIBUTES <- c("names", "dim", "dimnames", "levels", "class", "tzone", "units")
MOST_BARE_WORDS <- 32L
LONGEST_IN_TREE <- 2^16

node <- function(kind, data, attributes = NULL) {
  list(kind, data, as.character(names(attributes)), lapply(unname(attributes), pack))
}

# Most parts of a list are short and bare, and they need no node.
is_bare <- function(value) {
  is.null(value) || is.atomic(value) && is.null(attributes(value)) &&
    if (is.character(value)) length(value) <= MOST_BARE_WORDS && !anyNA(value) else length(value) <= LONGEST_IN_TREE
}

pack <- function(value) {
  if (is_bare(value)) {
    return(if (is.character(value)) enc2utf8(value) else value)
  }
  if (inherits(value, "POSIXlt")) value <- as.POSIXct(value)
  if (is.data.frame(value)) {
    return(pack_frame(value))
  }
  if (!is_converted(value)) {
    return(pack_object(value))
  }
  kept <- attributes(value)
  if (!is.null(kept)) {
    kept <- kept[names(kept) %in% CONVERTED_ATTRIBUTES]
    attributes(value) <- NULL
  }
  switch(typeof(value),
    list = node("list", lapply(value, pack), kept),
    character = node("text", pack_text(value), kept),
    if (length(value) > LONGEST_IN_TREE) node("buffer", send_beside(value), kept) else node("plain", value, kept)
  )
}

# A long vector goes from R's memory straight to the pipe. Serializing it would copy it several times.
outbox <- list()

send_beside <- function(value) {
  outbox[[length(outbox) + 1L]] <<- value
  length(outbox)
}

is_converted <- function(value) {
  if (isS4(value)) {
    FALSE
  } else if (typeof(value) == "list") {
    is.null(dim(value)) && (all(oldClass(value) == "AsIs") || inherits(value, c("vctrs_list_of", "listof")))
  } else {
    is.atomic(value) && (!is.object(value) || inherits(value, CONVERTED_CLASSES))
  }
}

pack_text <- function(value) {
  words <- unique(value)
  words <- words[!is.na(words)]
  list(writeBin(enc2utf8(words), raw(), useBytes = TRUE), match(value, words))
}

pack_object <- function(value) {
  node("object", serialize(value, NULL, xdr = FALSE), list(class = as.character(class(value))))
}

pack_frame <- function(frame) {
  rows <- .row_names_info(frame)
  kept <- list(names = as.character(names(frame)), class = "data.frame", nrow = abs(rows))
  if (rows > 0L) kept$row.names <- attr(frame, "row.names")
  node("list", lapply(unname(unclass(frame)), pack_column), kept)
}

pack_column <- function(column) {
  if (is.data.frame(column) || inherits(column, "POSIXlt") || is_converted(column)) {
    return(pack(column))
  }
  pack(lapply(seq_len(NROW(column)), function(row) {
    if (is.null(dim(column))) column[row] else column[row, ]
  }))
}
