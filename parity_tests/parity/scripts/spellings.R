# The ways in which scripts ask for a model. Each marked line must agree. The data is R's own, or simulated.
set.seed(1)
cars <- transform(mtcars, gears = factor(gear), maker = rep(c("fiat", "Audi", "NA", "Škoda"), 8))
cars$sold <- as.Date("2020-01-01") + sample(900, 32)
cars$hp[3] <- NA
cars$sold[5] <- NA
cars$size <- cut(cars$disp, 3, ordered_result = TRUE)
cars$heavy <- ifelse(seq_len(32) == 7, NA, cars$wt > 3)
cars$`fuel use` <- scale(1 / cars$mpg)
fit <- glm(am ~ wt, binomial, cars) # fits
stats::lm(mpg ~ maker + sold + size + heavy, data = cars) # fits
update(fit, . ~ . + qsec - wt) # fits
do.call(glm, list(am ~ wt, family = "binomial", data = cars, weights = cars$carb)) # fits
cars |> lm(formula = `fuel use` ~ log(hp) * gears) # fits
with(cars, lm(mpg ~ wt)) # fits
attach(cars)
lm(mpg ~ wt + gears) # fits
detach(cars)
x <- rnorm(50); y <- rbinom(50, 1, plogis(x))
glm(y ~ x, family = binomial(link = "probit")) # fits
glm(y ~ x, family = binomial(probit), start = c(0, 0.5)) # fits
glm(y ~ x, family = binomial(make.link("cloglog")), control = list(epsilon = 1e-3)) # fits
glm(y ~ x, family = quasibinomial, maxit = 50) # fits
glm(mpg ~ wt, quasi(power(1 / 3), "mu"), cars) # fits
lm(cars$mpg ~ log(cars$wt) + cars$gears:cars[, 6] + factor(cars[["cyl"]]) + cars$`fuel use`) # fits
train <- sample(32, 24)
lm(mpg ~ ., data = cars[train, c("mpg", "wt", "maker", "hp")]) # fits
lm(mpg ~ . - hp, data = cars[, c("mpg", "wt", "qsec", "hp")]) # fits
lm(mpg ~ poly(wt, 2) + hp, cars, subset = train) # fits
lm(mpg ~ wt, cars, subset = -train) # fits
lm(mpg ~ wt + hp, cars, subset = c(3, 3, sample(32, replace = TRUE))) # fits
glm(carb ~ poly(wt, 2) + hp, poisson, cars, subset = c(3, 3, sample(32, replace = TRUE))) # fits
lm(mpg ~ wt, cars, subset = hp > 100) # fits
lm(mpg ~ wt, cars, subset = c(TRUE, FALSE)) # fits
lm(mpg ~ wt, cars, subset = rownames(cars)[20:5]) # fits
lm(mpg ~ wt, cars[sample(32, 20), ], weights = runif(20)) # fits
lm(mpg[train] ~ wt[train], cars) # fits
held <- mpg ~ wt + I(wt^2 / pi)
lm(held, cars) # fits
lm(paste("mpg ~", paste(c("wt", "qsec"), collapse = " + ")), cars) # fits
for (d in 1:3) {
  lm(mpg ~ poly(wt, d, raw = T), cars) # fits 3
}
knots <- c(2.5, 3.5)
lm(mpg ~ splines::ns(wt, knots = knots), cars) # fits
dose <- data.frame(level = 1:6, yes = c(1, 4, 9, 13, 18, 19), n = 20)
glm(yes / n ~ level, binomial, dose, weights = n) # fits
glm(cbind(yes, n - yes) ~ level, binomial, dose) # fits
counts <- cbind(dose$yes, dose$n - dose$yes)
glm(counts ~ dose$level, binomial) # fits
glm(yes ~ level, poisson, dose, offset = log(n)) # fits
glm(yes ~ level + offset(log(n)), poisson, dose, start = coef(lm(log(yes / n) ~ level, dose))) # fits 2
X <- as.matrix(mtcars[, c("wt", "qsec")])
lm(mtcars$mpg ~ X + unname(X)[, 1]:X[, 2]) # fits
lm(mpg ~ hp + wt + I(2 * wt), cars, na.action = na.exclude) # fits
lapply(c("wt", "qsec"), function(name) lm(reformulate(name, "mpg"), cars)) # fits 2
fit_to <- function(table) {
  glm(vs ~ mpg, binomial, table) # fits
}
fit_to(cars)
anova(lm(mpg ~ 1, cars), lm(mpg ~ wt, cars)) # fits 2
nnet::multinom(gears ~ wt, cars, subset = train, trace = FALSE) # fits
library(nnet)
multinom(maker ~ cars$wt, cars, weights = carb) # fits
multinom(default ~ balance + income, ISLR::Default[1:2000, ]) # fits
lm(mpg ~ cut(wt, breaks = seq(1, 7, 2)), cars) # fits
source(textConnection("sourced <- function() lm(mpg ~ drat, cars)"))
sourced() # fits
options(scipen = 999)
lm(mpg ~ I(cars$disp / 100000), cars) # fits
invisible(Sys.setlocale("LC_COLLATE", "C"))
lm(mpg ~ maker, cars) # fits
