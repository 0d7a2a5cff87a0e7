# Runs a user's script one statement at a time, as at the console, while its steps are recorded.
# Nothing here lives in the global environment, which is the script's own.

eval(envir = new.env(parent = asNamespace("stats")), quote({
  folder <- commandArgs(trailingOnly = TRUE)
  job <- eval(parse(file.path(folder, "job.R"), encoding = "UTF-8"))
  for (file in job$sources) sys.source(file, environment())

  statement <- c(0L, 0L) # The first and last line of the statement being run.

  # One line for each event, written at once, so that a script that quits or is stopped loses nothing.
  log_event <- function(...) {
    fields <- gsub("[\t\r\n]+", " ", enc2utf8(as.character(c(...))), useBytes = TRUE)
    cat(paste0(paste(fields, collapse = "\t"), "\n"), file = file.path(folder, "events"), append = TRUE)
  }

  is_in_script <- function(code) isTRUE(attr(attr(code, "srcref"), "srcfile")$is_checked)

  # The innermost line of the script that is being run.
  current_line <- function(calls = sys.calls()) {
    for (call in rev(calls)) {
      if (is_in_script(call)) return(attr(call, "srcref")[[1]])
    }
    statement[[1]]
  }

  parse_block <- function(lines, first, is_placed) {
    source <- srcfilecopy(job$script, c(character(first - 1L), lines))
    source$is_checked <- is_placed
    parse(text = c(sprintf("#line %d", first), lines), srcfile = source, encoding = "UTF-8")
  }

  # Rscript runs the statements that stand before a syntax error.
  read_block <- function(block) {
    lines <- strsplit(block$code, "\n", fixed = TRUE)[[1]]
    attempt <- function(count) {
      tryCatch(parse_block(lines[seq_len(count)], block$line, block$is_placed), error = identity)
    }
    failure <- attempt(length(lines))
    if (is.expression(failure)) return(list(code = failure))
    message <- sub("\n.*", "", conditionMessage(failure))
    named <- regmatches(message, regexec(":([0-9]+):[0-9]+[:)]", message))[[1]][2]
    count <- min(as.integer(named) - block$line + 1L, length(lines), na.rm = TRUE)
    line <- block$line + count - 1L
    while (!is.expression(code <- attempt(count))) count <- count - 1L
    list(code = code, line = line, error = paste("Syntax error:", sub("^.*:[0-9]+:[0-9]+: ", "", message)))
  }

  # NULL, or the error and its line.
  run_statement <- function(code, where) {
    line <- statement[[1]]
    notice_statement(code)
    # R would compile a top-level loop itself, and forget the lines inside it.
    if (is.call(code) && any(c("for", "while", "repeat") %in% all.names(code))) {
      code <- tryCatch(compiler::compile(code, globalenv(), list(suppressAll = TRUE), where), error = function(e) code)
    }
    tryCatch(
      withCallingHandlers({
        # Unlike eval() or local(), do.call() leaves sys.nframe() at 0, which scripts test to see if they are the main one.
        result <- do.call(withVisible, list(code), envir = globalenv())
        notice_model(result$value)
        if (result$visible) do.call(print, list(result$value), quote = TRUE, envir = globalenv())
        NULL
      },
      error = function(e) line <<- current_line(),
      warning = function(w) {
        # require() only warns of a missing package, and the script fails later.
        if (any(grepl("no package called", conditionMessage(w)))) log_event("hint", line, conditionMessage(w))
      }),
      error = function(e) list(line = line, error = paste(conditionMessage(e), collapse = " "))
    )
  }

  # A block that is not placed came from elsewhere, so all of it counts as one line.
  run_block <- function(code, line, is_placed = TRUE, allows_errors = FALSE) {
    report <- function(failure) {
      at <- if (is_placed) failure$line else line
      if (!is.null(failure$error)) log_event(if (allows_errors) "tolerated" else "error", at, failure$error)
    }
    read <- read_block(list(code = code, line = line, is_placed = is_placed))
    for (place in seq_along(read$code)) {
      where <- attr(read$code, "srcref")[[place]]
      statement <<- if (is_placed) as.integer(where)[c(1, 3)] else c(line, line)
      is_last <- !job$is_document && place == length(read$code) && is.null(read$error)
      # To quit is a fair way to end.
      is_end <- is_last && is.call(read$code[[place]]) && deparse(read$code[[place]][[1]])[[1]] %in% c("q", "quit")
      log_event(if (is_end) "end" else "at", statement[[1]], "")
      report(run_statement(read$code[[place]], where))
    }
    report(read)
  }

  # What a student's script does for the sake of their own computer.
  passed_over <- function(what) log_event("note", current_line(), paste(what, "was passed over."))
  for (name in c("View", "fix", "install.packages")) local({
    what <- name
    replace_everywhere("utils", what, function(...) invisible(passed_over(what)))
  })
  change_folder <- setwd
  replace_everywhere("base", "setwd", function(dir) {
    target <- tryCatch(dir, error = function(e) "") # RStudio's own functions fail here.
    if (!is.character(target) || all(dir.exists(target))) return(change_folder(target))
    passed_over("setwd to a folder that does not exist")
    invisible(getwd())
  })

  # Scripts find their own folder from --file=.
  arguments <- c(grep("^--(file=|args$)", setdiff(commandArgs(), folder), value = TRUE, invert = TRUE),
                 paste0("--file=", job$script))
  replace_binding("commandArgs", baseenv(), function(trailingOnly = FALSE) {
    if (trailingOnly) character() else arguments
  })
  # Plots are drawn, but leave no Rplots.pdf.
  options(device = function(...) grDevices::pdf(NULL))
  watch_fitters()
  watch_steps()
  if (job$is_document) knit_document() else run_block(job$code, 1L)
  log_event("end", statement[[1]], "")
}))
