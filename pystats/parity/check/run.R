# Runs a user's script one statement at a time, as Rscript does, while its fits are recorded.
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

  parse_block <- function(lines, first) {
    source <- srcfilecopy(job$script, c(character(first - 1L), lines))
    source$is_checked <- TRUE
    parse(text = c(sprintf("#line %d", first), lines), srcfile = source, encoding = "UTF-8")
  }

  # Rscript runs the statements that stand before a syntax error.
  read_block <- function(block) {
    lines <- strsplit(block$code, "\n", fixed = TRUE)[[1]]
    attempt <- function(count) {
      tryCatch(parse_block(lines[seq_len(count)], block$line), error = identity)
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
    # R would compile a top-level loop itself, and forget the lines inside it.
    if (is.call(code) && any(c("for", "while", "repeat") %in% all.names(code))) {
      code <- tryCatch(compiler::compile(code, globalenv(), list(suppressAll = TRUE), where), error = function(e) code)
    }
    tryCatch(
      withCallingHandlers({
        # Unlike eval() or local(), do.call() leaves sys.nframe() at 0, which scripts test to see if they are the main one.
        result <- do.call(withVisible, list(code), envir = globalenv())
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

  chunk_options <- function(block) {
    if (is.null(block$options)) return(list(eval = TRUE, error = FALSE))
    found <- list(eval = TRUE, error = FALSE)
    if (isNamespaceLoaded("knitr")) {
      found$eval <- knitr::opts_chunk$get("eval")
      found$error <- knitr::opts_chunk$get("error")
    } else {
      found[names(job$defaults)] <- job$defaults
    }
    given <- as.list(str2lang(paste0("list(", block$options, "\n)")))[-1]
    for (name in intersect(names(given), c("eval", "error", "engine"))) {
      found[[name]] <- eval(given[[max(which(names(given) == name))]], globalenv())
    }
    if (!is.null(found$engine) && toupper(found$engine) != "R") found$eval <- FALSE
    c(found, list(borrowed = intersect(names(given), c("child", "code", "file", "ref.label"))))
  }

  report <- function(failure, tolerated) {
    if (is.null(failure$error)) return()
    log_event(if (isTRUE(tolerated)) "tolerated" else "error", failure$line, failure$error)
    if (!isTRUE(tolerated)) quit("no", status = 1, runLast = FALSE)
  }

  run_block <- function(block) {
    options <- tryCatch(chunk_options(block), error = function(e) {
      report(list(line = block$line - 1L, error = paste("Chunk options:", conditionMessage(e))), FALSE)
    })
    if (isFALSE(options$eval)) return()
    if (length(options$borrowed)) return(log_event("skipped", block$line - 1L, options$borrowed[[1]]))
    read <- read_block(block)
    places <- seq_along(read$code)
    for (place in if (is.numeric(options$eval)) intersect(places, places[options$eval]) else places) {
      where <- attr(read$code, "srcref")[[place]]
      statement <<- as.integer(where)[c(1, 3)]
      log_event("at", statement[[1]], "")
      report(run_statement(read$code[[place]], where), options$error)
    }
    report(read, options$error)
  }

  # A document's settings are knitr's, so that its chunks can change them.
  prepare_document <- function() {
    setHook(packageEvent("knitr", "onLoad"), function(...) {
      knitr::opts_chunk$set(utils::modifyList(list(error = FALSE), job$defaults))
    })
    if (job$has_params && requireNamespace("knitr", quietly = TRUE)) {
      declared <- knitr::knit_params(readLines(job$script, warn = FALSE, encoding = "UTF-8"))
      assign("params", lapply(declared, `[[`, "value"), globalenv())
    }
  }

  # Scripts find their own folder from --file=.
  arguments <- c(grep("^--(file=|args$)", setdiff(commandArgs(), folder), value = TRUE, invert = TRUE),
                 paste0("--file=", job$script))
  replace_binding("commandArgs", baseenv(), function(trailingOnly = FALSE) {
    if (trailingOnly) character() else arguments
  })
  # Plots are drawn, but leave no Rplots.pdf.
  options(device = function(...) grDevices::pdf(NULL))
  if (job$is_document) prepare_document()
  watch_fitters()
  for (block in job$blocks) run_block(block)
}))
