# What a workflow's recipe learned, in the form that pystats stores. A stored object is touched only through inert.R.

describe_recipe <- function(recipe, workflow) {
  if (!isTRUE(plain_or_null(field(workflow, "trained")))) refuse("its workflow has not been fitted")
  if (!"recipe" %in% classes_of(recipe)) refuse("its workflow has no recipe. Save extract_fit_parsnip() of it")
  if (length(field(field(workflow, "post"), "actions"))) refuse("its workflow has a postprocessor, which pystats lacks")
  roles_in <- function(info) {
    roles <- unlist(texts(field(info, "role")))
    as.list(stats::setNames(replace(roles, is.na(roles), "none"), unlist(texts(field(info, "variable")))))
  }
  levels <- Filter(function(each) is.character(each$values), plain_or_null(field(recipe, "levels")))
  list(
    roles = roles_in(field(recipe, "var_info")), final_roles = roles_in(field(recipe, "term_info")),
    levels = lapply(levels, function(each) factor_levels(each$values, each$ordered)),
    rows = numbers(field(field(recipe, "tr_info"), "nrows")), complete = numbers(field(field(recipe, "tr_info"), "ncomplete")),
    steps = unname(by_name(field(recipe, "steps"), describe_step))
  )
}

by_name <- function(parts, read) {
  if (typeof(parts) != "list") return(list())
  stats::setNames(lapply(seq_along(unclass(parts)), function(i) read(field(parts, i))), unlist(texts(attribute(parts, "names"))))
}

factor_levels <- function(levels, ordered = FALSE) list(levels = texts(levels), ordered = isTRUE(as.vector(ordered)))

exact <- function(values) if (length(values)) sprintf("c(%s)", toString(sprintf("%a", as.double(unlist(plain_or_null(values)))))) else "NULL"

describe_step <- function(step) {
  name <- sub("^step_", "", classes_of(step)[[1L]])
  value <- function(part) plain_or_null(field(step, part))
  named <- function(part) sapply(as.character(unlist(value(part))), function(each) NULL, simplify = FALSE)
  objects <- field(step, if (name == "dummy") "levels" else "objects")
  basis <- function(arguments) {
    found <- by_name(objects, arguments)
    Map(function(column, code) list(code = sprintf("%s(%s, %s)", name, code_text(as.name(column)), code)), names(found), found)
  }
  knots <- function(one) sprintf("knots = %s, Boundary.knots = %s", exact(attribute(one, "knots")), exact(attribute(one, "Boundary.knots")))
  lacks <- function(what) refuse("its recipe has step_", name, what, ", which pystats cannot read")
  if (name %in% c("ns", "bs") && any(unlist(by_name(objects, function(one) isTRUE(attribute(one, "intercept")))))) lacks(" with an intercept")
  learned <- switch(name,
    normalize = Map(c, value("means"), value("sds")),
    center = lapply(value("means"), c, 1), scale = lapply(value("sds"), function(sd) c(0, sd)),
    log = , date = named("columns"), rm = , zv = , nzv = , corr = named("removals"),
    impute_mean = as.list(value("means")), impute_median = as.list(value("medians")), impute_mode = as.list(value("modes")),
    cut = lapply(value("breaks"), I),
    dummy = {
      if (!identical(unname(unlist(value("contrasts"))), c("contr.treatment", "contr.poly"))) lacks(" with other contrasts")
      by_name(objects, function(one) factor_levels(attribute(one, "values"), identical(texts(attribute(one, "dataClasses"))[[1L]], "ordered")))
    },
    other = Filter(length, by_name(objects, function(one) if (isTRUE(plain_or_null(field(one, "collapse")))) factor_levels(field(one, "keep")))),
    novel = , unknown = by_name(objects, function(one) factor_levels(one, plain_or_null(attribute(one, "is_ordered")))),
    ns = basis(knots), bs = basis(function(one) paste0(knots(one), ", degree = ", exact(attribute(one, "degree")))),
    poly = basis(function(one) {
      coefs <- attribute(one, "coefs")
      given <- if (is.null(coefs)) "raw = TRUE" else sprintf("coefs = list(alpha = %s, norm2 = %s)", exact(field(coefs, "alpha")), exact(field(coefs, "norm2")))
      sprintf("degree = %d, %s", length(plain_or_null(attribute(one, "degree"))), given)
    }),
    mutate = by_name(field(step, "inputs"), function(one) list(code = code_text(parts_of(one)[[2L]]))),
    pca = {
      rotation <- plain_or_null(field(field(step, "res"), "rotation"))
      if (!all(vapply(c("center", "scale"), function(part) isFALSE(plain_or_null(field(field(step, "res"), part))), NA))) lacks(" with options")
      kept <- rotation[, seq_len(min(value("num_comp"), ncol(rotation))), drop = FALSE]
      stats::setNames(list(list(columns = as.list(rownames(kept)), rotation = unname(t(kept)))), rownames(kept)[[1L]])
    },
    interact = {
      terms <- unname(by_name(objects, function(one) sapply(all.vars(plain_code(one)), function(column) "numeric", simplify = FALSE)))
      stats::setNames(terms, vapply(terms, function(one) paste(names(one), collapse = ":"), ""))
    },
    impute_linear = by_name(field(step, "models"), function(model) {
      kinds <- plain_or_null(attribute(field(model, "terms"), "dataClasses"))
      kinds <- kinds[-1][names(kinds)[-1] != "(weights)"]
      levels <- plain_or_null(field(model, "xlevels"))
      slopes <- numbers(field(model, "coefficients"))
      codings <- Map(function(column, kind) if (column %in% names(levels)) factor_levels(levels[[column]], kind == "ordered"), names(kinds), kinds)
      list(codings = codings, coefficients = replace(slopes, is.na(slopes), 0))
    }),
    lacks("")
  )
  settings <- c("base", "offset", "signed", "one_hot", "keep_original_cols", "include_outside_range", "other", "new_level",
                "prefix", "sep", "features", "label", "ordinal", "abbr")
  options <- Filter(length, sapply(settings, value, simplify = FALSE))
  if (isFALSE(options$abbr)) lacks(" with abbr = FALSE")
  list(name = name, options = options, skip = isTRUE(value("skip")), id = toString(value("id")), learned = as.list(learned))
}
