# One fit as plain data: the raw variables and arguments that it was given, and the numbers that it got.

# Calls that fetch a variable, or make a setting such as breaks or knots, rather than compute a term.
FETCHERS <- c("$", "[", "[[", "@", "get", "as.matrix", "seq", "seq_along", "seq_len", "quantile", "range", "nrow",
              "length")
# The days on which pandas can hold a date.
DATE_RANGE <- c(-106000, 106000)
EXACT <- c("keepInteger", "keepNA", "niceNames", "digits17")
NOT_CONVERGED <- "R's fit did not converge, so its numbers are only where it stopped."

refuse <- function(...) stop(..., call. = FALSE)

text_of <- function(code, control = "niceNames") {
  paste(trimws(deparse(code, width.cutoff = 500L, backtick = TRUE, control = control)), collapse = " ")
}

record_fit <- function(fitter, model, made, given) {
  kind <- KINDS[[fitter]]
  formula <- bare_formula(model, made$frame)
  restyled <- getOption("scipen", 0) != 0 || getOption("OutDec") != "."
  shown <- list(title = text_of(formula), restyled = restyled, key = model_key(model))
  c(shown, if (!is.null(kind$shown)) kind$shown(model), leaving_no_trace({
    check_frame(model, made)
    c(
      kind$arguments(model, given, made$frame), raw_variables(formula, made), row_choice(made, kind),
      list(contrasts = chosen_contrasts(model, made$frame), seed = I(as.double(made$seed))),
      if (isTRUE(kind$is_refitted)) list(frame = bare_frame(made$frame)) else list(found = numbers_of(fitter, model, made$frame))
    )
  }))
}

bare_formula <- function(model, frame) {
  terms <- if (inherits(model$terms, "terms")) model$terms else attr(frame, "terms")
  `attributes<-`(formula(terms), NULL)
}

check_frame <- function(model, made) {
  if (is.null(made$locals$variables)) refuse("It was fitted from a finished model frame, not from variables.")
  if (!has_converged(model)) refuse(NOT_CONVERGED)
  learned <- attr(made$locals$.formula, "predvars")
  if (!is.null(learned) && !identical(learned, attr(made$locals$.formula, "variables"))) {
    refuse("Its formula is another model's terms, with the bases that were learned there.")
  }
}

# The codings that are not R's usual ones, whether they came from an argument, an option or the factor itself.
chosen_contrasts <- function(model, frame) {
  used <- model[["contrasts"]]
  usual <- lapply(frame[names(used)], function(column) if (is.ordered(column)) "contr.poly" else "contr.treatment")
  chosen <- as.list(used)[!as.logical(mapply(function(one, other) identical(unname(one), other), used, usual))]
  lapply(chosen, function(coding) {
    if (is.character(coding)) unname(coding) else list(values = matrix(as.double(coding), nrow(coding)), headings = as.list(colnames(coding)))
  })
}

describe_values <- function(value, name) {
  if (is.character(value) || is.factor(value)) {
    kind <- if (is.character(value)) "text" else if (is.ordered(value)) "ordered" else "factor"
    if (is.character(value)) value <- factor(as.vector(value)) # In the script's own collation.
    return(list(kind = kind, values = I(as.double(unclass(value))), levels = as.list(paste(levels(value)))))
  }
  if (!typeof(value) %in% c("double", "integer", "logical")) {
    refuse(name, " is a ", class(value)[[1]], ", which pystats cannot use in a formula.")
  }
  numbers <- as.double(unclass(value))
  is_date <- inherits(value, "Date") &&
    all(numbers %% 1 == 0 & numbers > DATE_RANGE[[1]] & numbers < DATE_RANGE[[2]], na.rm = TRUE)
  list(kind = if (is_date) "date" else typeof(value), values = I(numbers))
}

# The formula over plain columns, those columns, and the other values that it reads.
raw_variables <- function(formula, made) {
  terms <- attr(made$frame, "terms")
  scope <- environment(terms)
  source <- made$locals$.source
  if (!is.null(source) && !is.list(source) && !is.environment(source)) source <- as.data.frame(source)
  rows <- NROW(made$locals$variables[[1]])
  columns <- constants <- respelled <- list()

  keep <- function(value, name) {
    if (length(value) == rows) columns[[name]] <<- describe_values(value, name)
    else constants[[name]] <<- describe_values(value, name)
    as.name(name)
  }
  fetch <- function(code) {
    seed <- random_state()
    value <- eval(code, source, scope)
    if (!identical(seed, random_state())) refuse(text_of(code), " draws random numbers inside a term.")
    value
  }
  variable <- function(code, value) {
    name <- if (is.name(code)) as.character(code) else text_of(code)
    if (is.matrix(value) && ncol(value) > 1L) {
      parts <- lapply(seq_len(ncol(value)), function(j) keep(unclass(value)[, j], sprintf("%s[, %d]", name, j)))
      names(parts) <- if (is.null(colnames(value))) seq_along(parts) else colnames(value)
      plain <- as.call(c(quote(cbind), parts))
    } else {
      plain <- keep(value, name)
    }
    if (!identical(plain, code)) respelled[[text_of(plain)]] <<- text_of(code)
    plain
  }
  simplify <- function(code, value = fetch(code)) {
    if (is.name(code)) return(if (nzchar(code) && !is.null(value)) variable(code, value))
    if (!is.call(code)) return(code)
    if (is.name(code[[1]])) {
      name <- as.character(code[[1]])
      if (name %in% FETCHERS) return(variable(code, value))
      home <- environment(get0(name, scope, mode = "function"))
      if (!is.null(home) && !isNamespace(topenv(home))) {
        refuse(name, "() is the script's own function. Compute that term as a column first.")
      }
    }
    as.call(c(code[[1]], lapply(as.list(code)[-1], simplify)))
  }

  written <- as.list(attr(terms, "variables"))[-1]
  plain <- Map(simplify, written, made$locals$variables)
  # options(scipen = 999) changes how a term's label spells its numbers.
  for (place in which(getOption("scipen", 0) != 0 & vapply(written, is.call, NA))) {
    respelled[[text_of(plain[[place]], EXACT)]] <- text_of(written[[place]])
  }
  changed <- !mapply(identical, written, plain)
  rewrite <- function(code) {
    place <- Position(function(one) identical(one, code), written[changed])
    if (!is.na(place)) return(plain[changed][[place]])
    if (is.call(code)) as.call(c(code[[1]], lapply(as.list(code)[-1], rewrite))) else code
  }
  if (any(changed)) formula <- rewrite(formula)

  extras <- list()
  for (argument in c("weights", "offset")) {
    place <- match(argument, made$locals$extranames)
    if (is.na(place) || is.null(value <- made$locals$extras[[place]])) next
    extras[[argument]] <- as.character(keep(as.vector(unclass(value)), sprintf("(%s)", argument)))
  }
  list(formula = text_of(formula, EXACT), size = rows,
       columns = columns, constants = constants, respelled = respelled, extras = extras)
}

# The rows that subset chose and those that the fit used, as positions from 0, in R's order.
row_choice <- function(made, kind) {
  locals <- made$locals
  response <- locals$variables[[1]]
  chosen <- seq_len(NROW(response))
  if (is.character(locals$subset)) {
    labels <- if (is.data.frame(locals$.source)) row.names(locals$.source) else names(response)
    chosen <- pmatch(locals$subset, if (is.null(labels)) chosen else labels, duplicates.ok = TRUE)
  } else if (!is.null(locals$subset)) {
    chosen <- chosen[locals$subset]
  }
  omitted <- attr(made$frame, "na.action")
  action <- locals$na.action
  if (is.character(action)) action <- get(action[[1]], mode = "function")
  known <- list(omit = na.omit, exclude = na.exclude, fail = na.fail, omit = na.pass, omit = NULL)
  if (isTRUE(kind$passes_missing)) names(known)[[4]] <- "pass"
  if (isNamespaceLoaded("rpart")) known$rpart <- rpart::na.rpart
  place <- Position(function(one) identical(one, action), known)
  if (is.na(place)) refuse("Its na.action is none of na.omit, na.exclude and na.fail.")
  list(
    chosen = if (!is.null(locals$subset)) I(chosen[!is.na(chosen)] - 1L),
    used = I((if (length(omitted)) chosen[-omitted] else chosen) - 1L), na_action = names(known)[[place]]
  )
}

numbers_of <- function(fitter, model, frame) {
  found <- overlaid(describe_frame(frame, 0L), get(paste0("describe_", fitter))(model, frame))
  found[c("triangle", "eta", "working_weights", "parts")] <- NULL
  found
}

# A model frame that another R can fit: it has the script's levels, and none of its workspace.
bare_frame <- function(frame) {
  for (place in which(vapply(frame, is.character, NA))) frame[[place]] <- factor(frame[[place]])
  if (is.factor(frame[[1]])) frame[[1]] <- droplevels(frame[[1]])
  structure(frame, terms = without_workspace(attr(frame, "terms")))
}

without_workspace <- function(terms) {
  environment(terms) <- baseenv()
  terms
}
