# nnet takes our coefficients as its starting weights, and makes no step from them.
assemble_multinom <- function(parts) {
  call <- str2lang(parts$call)
  frame <- assemble_frame(parts, call)
  terms <- attr(frame, "terms")
  columns <- ncol(checked_matrix(parts, frame))
  is_single_logit <- nrow(parts$coefficients) == 1L && NCOL(frame[[1L]]) == 1L
  # Each class has a unit with an unused bias, and the first class's unit stays at zero.
  start <- c(if (!is_single_logit) numeric(columns + 1L), rbind(0, t(parts$coefficients)))
  given <- `attr<-`(terms, "predvars", as.call(c(quote(list), unname(as.list(frame)[seq_along(parts$values)]))))
  model <- eval(bquote(nnet::multinom(
    given, frame, weights = .(parts$weights), contrasts = .(chosen_contrasts(parts)), Wts = start, maxit = 0,
    MaxNWts = length(start), Hess = TRUE, trace = FALSE
  )))
  ours <- if (is_single_logit) parts$probabilities[, 2L] else parts$probabilities
  if (!is_close(ours, model$fitted.values, 1e-6)) disagree("the fitted probabilities")
  if (!is_close(sqrt(diag(vcov(model))) / parts$errors, rep(1, length(parts$errors)), 1e-4)) {
    warning("nnet's summary() will show other standard errors than pystats: it ignores the Hessian's smallest ",
            "directions. Columns of like scale avoid that. The coefficients and predictions are the same.")
  }
  model[c("call", "terms", "model", "convergence")] <- list(call, terms, frame, as.integer(!parts$converged))
  model$na.action <- attr(frame, "na.action")
  model$namespace <- asNamespace("nnet") # Reading the file then loads nnet, and with it the methods.
  model
}
