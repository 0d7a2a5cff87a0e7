# What a script may do to its R. Its last act is to write down what it saw, to compare with plain Rscript.
rm(list = ls(all.names = TRUE))
options(warn = 2)
summary <- function(...) stop("the script's own")
set.seed(7)
sink(tempfile())
plot(mtcars$wt, mtcars$mpg)
abline(lm(mpg ~ wt, mtcars, subset = sample(32, 20))) # fits
daten <- data.frame(größe = rnorm(30), art = sample(c("süß", "[bold]herb[/]", "", "a\"b'\nc"), 30, TRUE))
fit <- lm(größe ~ art, daten) # fits
classes <- nnet::multinom(art ~ größe, daten) # fits
print.marker <- function(x, ...) printed <<- TRUE
structure(1, class = "marker")
try(glm(nothing ~ wt, data = mtcars), silent = TRUE)
if (sys.nframe() == 0) main <- lm(mpg ~ hp, mtcars) # fits
sink()
visible <- withVisible(lm(mpg ~ 1, mtcars))$visible # fits
seen <- list(runif(1), printed, ls(all.names = TRUE), fit$call, search(), environmentName(environment(fit$terms)),
             commandArgs(TRUE), grep("^--file=", commandArgs(), value = TRUE), visible)
dput(seen, "seen.txt")
quit()
lm(mpg ~ disp, mtcars)
