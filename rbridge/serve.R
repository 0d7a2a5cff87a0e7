# Answer one request at a time. serve.py fills `inbox` and sends on what answer() returns.

inbox <- list()
escaped <- NULL
MODES <- c("10" = "logical", "13" = "integer", "14" = "double", "15" = "complex", "24" = "raw")
MOST_WARNINGS <- 50L

pin_locale <- function() {
  for (locale in c("C.UTF-8", "en_US.UTF-8", "English_United States.utf8")) {
    if (nzchar(suppressWarnings(Sys.setlocale("LC_CTYPE", locale)))) break
  }
  suppressWarnings(Sys.setlocale("LC_COLLATE", locale))
  if (capabilities("ICU")) icuSetCollate(locale = "root")
}

# Set R up, and report its version, its home, and which of `packages` it lacks.
start <- function(packages) {
  pin_locale()
  options(
    width = 80L,
    device = function(...) grDevices::pdf(NULL),
    # With no handler here, an R that is not interactive quits at an error that escapes tryCatch.
    error = as.call(list(function() escaped <<- trimws(geterrmessage())))
  )
  present <- vapply(packages, function(package) nzchar(system.file(package = package)), NA)
  c(as.character(getRversion()), R.home(), packages[!present])
}

allocate <- function(code, length) {
  inbox[[length(inbox) + 1L]] <<- vector(MODES[[as.character(code)]], length)
}

run_code <- function(code, variables) {
  scope <- list2env(variables, parent = globalenv())
  expression <- parse(text = code, keep.source = FALSE, encoding = "UTF-8")
  eval(expression, scope)
}

call_function <- function(target, arguments) {
  scope <- new.env(parent = globalenv())
  if (is.character(target)) {
    # A name, or a package, an operator and a name: symbols, never parsed.
    parts <- lapply(target, as.name)
    target <- if (length(parts) == 1L) parts[[1L]] else as.call(parts[c(2L, 1L, 3L)])
  }
  # A model looks for `weights` and the like where its formula was made, which is never `scope`.
  has_formula <- any(vapply(arguments, is_formula, NA))
  for (i in seq_along(arguments)) {
    value <- arguments[[i]]
    in_place <- is.null(value) || is_formula(value) ||
      is.atomic(value) && (has_formula || length(value) <= 1L)
    if (!in_place) {
      symbol <- paste0(if (is.data.frame(value)) ".data" else ".arg", i)
      scope[[symbol]] <- value
      arguments[[i]] <- as.name(symbol)
    }
  }
  eval(as.call(c(list(target), arguments)), scope)
}

is_formula <- function(value) {
  inherits(value, "formula") || is.character(value) && length(value) == 1L && grepl("~", value, fixed = TRUE)
}

condition_record <- function(condition) {
  call <- conditionCall(condition)
  ours <- identical(call, quote(eval(expression, scope)))
  list(
    message = paste(conditionMessage(condition), collapse = "\n"),
    classes = I(as.character(class(condition))),
    call = if (!is.null(call) && !ours) paste(trimws(deparse(call, 500L, nlines = 3L)), collapse = " ")
  )
}

# Options that a package added as it loaded stay, since the package stays loaded.
restore_settings <- function(before) {
  if (!identical(before, as.list(.Options))) options(before)
  while (sink.number() > 0L) sink()
  sink(type = "message")
  pin_locale()
}

# stop() on a condition that is not an error, and the "abort" restart, both jump past tryCatch.
without_jumps <- function(expression) {
  escaped <<- "R left the call without a value"
  on.exit(return(failure(simpleError(escaped))))
  force(expression)
  on.exit()
  expression
}

failure <- function(condition) list(pack(condition_record(condition)), pack(NULL))

answer <- function() {
  buffers <- inbox
  inbox <<- list()
  before <- as.list(.Options)
  warnings <- list()
  keep_warning <- function(condition) {
    level <- getOption("warn")
    if (level >= 2L) {
      return() # R turns it into an error
    }
    if (level >= 0L && length(warnings) < MOST_WARNINGS) {
      warnings[[length(warnings) + 1L]] <<- condition_record(condition)
    }
    tryInvokeRestart("muffleWarning")
  }
  reply <- without_jumps(tryCatch(
    withCallingHandlers(list(pack(NULL), pack(perform(buffers))), warning = keep_warning),
    error = failure
  ))
  restore_settings(before)
  # Version 2 writes compact sequences out in full.
  tree <- serialize(c(reply, list(pack(warnings))), NULL, xdr = FALSE, version = 2L)
  on.exit(outbox <<- list())
  c(outbox, list(tree))
}

perform <- function(buffers) {
  request <- unserialize(buffers[[length(buffers)]])
  if (!is.null(request[[2L]])) setwd(request[[2L]])
  action <- switch(request[[1L]],
    run = run_code,
    call = call_function
  )
  target <- unpack(request[[3L]], buffers)
  values <- unpack(request[[4L]], buffers)
  action(target, values)
}
