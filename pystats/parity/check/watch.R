# Notices each fit of a kind that pystats has, and where in the script it was asked for.

# Each kind adds itself, from the watch.R in its folder. An entry has:
#   package, fitters, predictors: the functions to watch;  class, subclasses: of the model;
#   key(model): numbers that tell one model from another;
#   means(model, newdata, given): predictions on the response's scale. `given` is the frame of predict, if any;
#   fitted(model, frame): the same for the training rows, if the model holds them;
#   facts(model, frame, given): its family, link and method, and y and the weights if they are not the frame's;
#   arguments(model, given, frame): what its recorded_arguments reads. It refuses what pystats lacks;
#   table(given): for a fitter that takes x and y in place of a formula, those two;
#   newdata(given), options(given): the rows that predict was given, and its other arguments that change the means;
#   before: code that runs as predict begins, to keep what it overwrites;
#   passes_missing: whether na.pass keeps incomplete rows;  is_refitted: whether R must be run on to convergence;
#   watch(), remember(model, made, given): for watching other functions too.
KINDS <- list()

kind_of <- function(model) {
  classes <- lapply(KINDS, `[[`, "class")
  places <- match(class(model), unlist(classes, use.names = FALSE))
  if (!all(is.na(places))) rep(names(KINDS), lengths(classes))[[places[!is.na(places)][[1]]]]
}

# Packages that only pass on a fit which the script itself spelled out.
PLUMBING <- c("base", "methods", "utils", "compiler", "parallel", "magrittr", "rlang", "purrr", "dplyr",
              "generics", "parsnip", "workflows", "withr")

running <- list() # For each fit under way, innermost last: its model frame and what that was made from.
spent <- new.env() # For each place, how many fits and values were recorded.
records <- 0L
busy <- FALSE

replace_binding <- function(name, where, value) {
  locked <- bindingIsLocked(name, where)
  unlockBinding(name, where)
  assign(name, value, where)
  if (locked) lockBinding(name, where)
}

replace_everywhere <- function(package, name, replacement) {
  space <- asNamespace(package)
  original <- space[[name]]
  attached <- lapply(intersect(paste0("package:", package), search()), as.environment)
  importers <- lapply(setdiff(loadedNamespaces(), "base"), function(other) parent.env(asNamespace(other)))
  for (where in c(space, space$.__S3MethodsTable__., asNamespace("stats")$.__S3MethodsTable__., attached, importers)) {
    if (identical(where[[name]], original)) replace_binding(name, where, replacement)
  }
}

# A function's own on.exit would replace ours, as that of table does.
keeping_exit <- function(code, after) {
  if (!is.call(code) || !"on.exit" %in% all.names(code) || identical(code[[1]], quote(`function`))) return(code)
  if (!identical(code[[1]], quote(on.exit))) return(as.call(lapply(as.list(code), keeping_exit, after)))
  if (length(code) > 2) code else bquote({
    .(code)
    on.exit(.(after), add = TRUE)
  })
}

# The function keeps its own frame and call, so match.call() and parent.frame() see nothing new.
# A package that is not loaded yet is watched from when it is.
surround <- function(package, name, before, after) {
  force(list(name, before, after))
  watch <- function(...) {
    watched <- asNamespace(package)[[name]]
    if (!is.function(watched) || isS4(watched)) return()
    body(watched) <- bquote({
      .(before)
      on.exit(.(after))
      .(keeping_exit(body(watched), after))
    })
    replace_everywhere(package, name, watched)
  }
  if (isNamespaceLoaded(package)) watch()
  setHook(packageEvent(package, "onLoad"), watch)
}

watch_fitters <- function() {
  for (kind in names(KINDS)) for (name in KINDS[[kind]]$fitters) {
    surround(KINDS[[kind]]$package, name, as.call(list(fit_begins, kind)), as.call(list(fit_ends, kind, quote(returnValue()))))
  }
  for (kind in KINDS) if (!is.null(kind$watch)) kind$watch()
  # Arguments such as subset = sample(n, 50) can be evaluated only once, so they are taken where R does that.
  surround(
    "stats", "model.frame.default",
    quote({
      .formula <- if (!missing(formula)) formula
      .source <- if (!missing(data)) data else if (is.data.frame(.formula)) .formula
    }),
    as.call(list(frame_ends, quote(returnValue())))
  )
}

fit_begins <- function(kind) {
  running[[length(running) + 1L]] <<- list(depth = Inf, package = KINDS[[kind]]$package, seed = random_state())
}

frame_ends <- function(frame) {
  last <- length(running)
  # The fitter's own frame is the shallowest; deeper ones were made for its arguments.
  if (last && is.data.frame(frame) && sys.nframe() < running[[last]]$depth) {
    running[[last]][c("depth", "frame", "locals")] <<- list(sys.nframe(), frame, parent.frame())
  }
}

# Where the script made the call whose frame is `own`.
place_of <- function(own) {
  calls <- sys.calls()[seq_len(own)]
  line <- current_line(calls)
  list(
    line = line, caller = if (line < statement[[1]] || line > statement[[2]]) statement[[1]] else 0L,
    inside = enclosing_package_call(calls, sys.parents()), call = calls[[own]]
  )
}

# Saves a record and gives its file's name, or "" once its place has had its share.
saved <- function(at, what, record) {
  busy <<- TRUE
  jit <- compiler::enableJIT(0L) # Compiling our code would take longer than it saves.
  on.exit({
    busy <<- FALSE
    compiler::enableJIT(jit)
  })
  place <- paste(at$line, at$caller, what, at$inside)
  so_far <- get0(place, spent, inherits = FALSE, ifnotfound = c(records = 0, values = 0))
  if (so_far[["records"]] >= job$most || so_far[["values"]] >= job$most_values) return("")
  records <<- records + 1L
  name <- sprintf("%d-%d.rds", Sys.getpid(), records) # mclapply's forks share the folder.
  saveRDS(leaving_no_trace(record), file.path(folder, name), compress = FALSE)
  spent[[place]] <- so_far + c(1, file.size(file.path(folder, name)) / 8)
  name
}

# Those of these arguments that went to a function's dots.
passed_on <- function(given, wanted) {
  places <- which(wanted[pmatch(eval(quote(...names()), given), wanted)] %in% wanted)
  names <- wanted[pmatch(eval(quote(...names()), given)[places], wanted)]
  stats::setNames(lapply(places, function(place) eval(bquote(...elt(.(place))), given)), names)
}

fit_ends <- function(fitter, model, arguments = parent.frame(), own = sys.parent()) {
  force(list(arguments, own))
  outer <- running[-length(running)]
  kind <- KINDS[[fitter]]
  # A formula method goes on to the default one, and cv.glmnet to glmnet.
  is_part <- !is.null(kind$table) && kind$package %in% vapply(outer, `[[`, "", "package")
  if (!busy && !is_part && !is.null(model) && !is.null(kind$table) && is.null(running[[length(running)]]$frame)) {
    leaving_no_trace(frame_from_table(kind$table(arguments)))
  }
  made <- running[[length(running)]]
  running <<- outer
  # Such as lda with CV = TRUE.
  if (!busy && !is_part && !is.null(model) && !is.object(model)) log_event("unchecked", place_of(own)$line, fitter, "It gave no model.")
  if (busy || is_part || !(is.null(model) || identical(kind_of(model), fitter))) return()
  at <- place_of(own)
  explained <<- TRUE
  if (is.null(model)) return(log_event("unchecked", at$line, fitter, "It failed in R."))
  if (!is.null(kind$remember)) kind$remember(model, made, arguments)
  name <- if (job$refits) saved(at, fitter, c(
    record_fit(fitter, model, made, arguments),
    list(spelling = paste(deparse(as.list(at$call)[-1], nlines = 4L), collapse = ""))
  ))
  log_event("fit", at$line, at$caller, fitter, at$inside, paste(name, collapse = ""))
  if (!nzchar(at$inside)) log_step(at, "fit", fitter, fit_step(model, made$frame, arguments))
}

# Columns with no names are V1, V2 and so on.
as_columns <- function(x) as.data.frame(if (is.null(dim(x)) || is.data.frame(x)) x else `rownames<-`(as.matrix(x), NULL))

# It is noticed as the fit's own frame.
frame_from_table <- function(table) {
  running[[length(running)]]$depth <<- Inf
  data <- data.frame(.y = table$y, as_columns(table$x), check.names = FALSE)
  do.call(model.frame, list(`environment<-`(.y ~ ., baseenv()), data, weights = table$weights, na.action = na.pass))
}

# The package function, such as stats::step, that made this fit on its own account; or "".
enclosing_package_call <- function(calls, parents) {
  # tune evaluates its loop in ways that hide who called whom.
  heads <- vapply(calls[-length(calls)], function(call) if (is.name(call[[1]])) as.character(call[[1]]) else "", "")
  tuning <- grep("^(tune_grid|fit_resamples|last_fit)[.]workflow$", heads, value = TRUE)
  if (length(tuning)) return(paste0("tune::", sub("[.].*", "", tuning[[1]])))
  found <- ""
  at <- length(calls)
  repeat {
    # The parent of an evaluated call is the environment given, not the function that asked for it.
    below <- if (at > 1L) sys.function(at - 1L)
    evaluated <- identical(below, eval) || identical(below, do.call) || is.primitive(below)
    up <- if (evaluated) at - 1L else parents[[at]]
    if (up < 1L || up >= at) return(found)
    at <- up
    home <- environment(sys.function(at))
    if (identical(home, environment(current_line)) || is_in_script(sys.function(at))) return(found)
    if (is.null(home) || !isNamespace(topenv(home))) next
    package <- getNamespaceName(topenv(home))
    head <- calls[[at]][[1]]
    name <- if (is.name(head) || (is.call(head) && identical(head[[1]], quote(`::`)))) rev(all.names(head))[[1]]
    if (!package %in% PLUMBING && !any(name %in% c("update", "update.default"))) {
      found <- paste(c(package, sub("[.][^.]*::.*", "", name)), collapse = "::")
    }
  }
}

random_state <- function() globalenv()$.Random.seed

# The script sees no warning, error or random draw of ours.
leaving_no_trace <- function(work) {
  seed <- random_state()
  on.exit(if (!identical(seed, random_state())) {
    if (is.null(seed)) rm(".Random.seed", envir = globalenv()) else assign(".Random.seed", seed, globalenv())
  })
  tryCatch(suppressMessages(suppressWarnings(work)), error = function(e) list(reason = conditionMessage(e)))
}
