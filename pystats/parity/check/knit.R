# An R Markdown or Quarto document. knitr decides which code runs, and where; each piece then runs as a script does.

# Chunks in these languages would do something, and are not run.
OTHER_LANGUAGES <- c("python", "bash", "sh", "zsh", "sql", "julia", "rscript", "rcpp", "stan", "exec")

knit_document <- function() {
  if (!requireNamespace("knitr", quietly = TRUE)) {
    return(log_event("error", 1L, "A document needs knitr, but there is no package called 'knitr'."))
  }
  lines <- strsplit(job$code, "\n", fixed = TRUE)[[1]]
  bare <- function(text) trimws(sub("^[\t >]*", "", text))
  span <- c(1L, length(lines))
  # The lines of the chunk or paragraph that knitr has reached. A child document stays at its chunk.
  follow <- function() {
    if (isTRUE(knitr::opts_knit$get("child"))) return(span)
    span <<- tryCatch(range(as.integer(strsplit(knitr:::current_lines(), "-")[[1]])), error = function(e) span)
  }
  run_chunk <- function(code, ...) {
    reached <- follow()
    code <- unlist(strsplit(paste0(code, "\n"), "\n", fixed = TRUE))
    inside <- bare(lines[reached[[1]]:reached[[2]]])
    # The code is the end of its chunk, unless it was taken from elsewhere.
    first <- length(inside) - length(code)
    is_placed <- first > 0 && !knitr::opts_knit$get("child") &&
      all(bare(code) == inside[first + seq_along(code) - 1L] | startsWith(code, "#"))
    allows_errors <- !isFALSE(knitr::opts_current$get("error"))
    run_block(paste(code, collapse = "\n"), reached[[1]] + if (is_placed) first - 1L else 0L, is_placed, allows_errors)
    list()
  }
  run_inline <- function(code, envir) {
    reached <- follow()
    found <- grep(sub("\n.*", "", trimws(code)), lines[reached[[1]]:reached[[2]]], fixed = TRUE)
    run_block(code, reached[[1]] + c(found, 1L)[[1]] - 1L, length(found) > 0)
    ""
  }
  adjust <- function(options) {
    reached <- follow()
    if (tolower(options$engine) %in% OTHER_LANGUAGES && !isFALSE(options$eval)) {
      log_event("note", reached[[1]], paste("The", options$engine, "chunk was passed over."))
    }
    if (tolower(options$engine) != "r") options$engine <- "comment"
    utils::modifyList(options, list(cache = FALSE, tidy = FALSE))
  }

  tryCatch({
    set_up_as_rendered(lines)
    knitr::knit_hooks$set(evaluate = run_chunk, evaluate.inline = run_inline)
    knitr::opts_hooks$set(engine = adjust)
    # Quarto has a second spelling of inline code.
    respelled <- gsub("(?<!`)`[{]r[}] ", "`r ", lines, perl = TRUE)
    knitr::knit(job$script, file.path(folder, "knitted.md"), text = if (!identical(respelled, lines)) respelled,
                quiet = TRUE, envir = globalenv())
  }, error = function(e) log_event("stopped", follow()[[1]], paste("knitr says:", conditionMessage(e))))
}

# The settings that rmarkdown and Quarto take from the front matter before they call knitr.
set_up_as_rendered <- function(lines) {
  front <- xfun::yaml_body(lines, use_yaml = TRUE)$yaml
  if (!is.null(front$params)) assign("params", lapply(knitr::knit_params(lines), `[[`, "value"), globalenv())
  output <- c(front$output, front$format, "html")[1]
  output <- if (any(nzchar(names(output)))) names(output) else output[[1]]
  knitr::render_markdown()
  knitr::opts_knit$set(
    rmarkdown.pandoc.to = if (grepl("pdf|beamer", output)) "latex" else if (grepl("word|docx", output)) "docx" else "html"
  )
  knitr::opts_chunk$set(c(list(error = FALSE), front$knitr$opts_chunk, front$execute))
  options(knitr.duplicate.label = "allow")
}
