# Lesson 1 in R: the script that lesson1_odds.py ports. Run it from the project's folder.
# The clocks and commutes are simulated.

clocks <- read.csv("data/clock_auctions.csv")
fit <- glm(won ~ price + serviced, family = binomial, data = clocks)
summary(fit)
p <- predict(fit, type = "response")
table(clocks$won, ifelse(p > 0.5, 1, 0))

boston <- read.csv("data/Boston.csv")
river <- glm(chas ~ medv + indus, family = binomial, data = boston)
table(boston$chas, predict(river, type = "response") > 0.5)

commutes <- read.csv("data/commutes.csv")
modes <- nnet::multinom(mode ~ distance + income, data = commutes, trace = FALSE)
table(commutes$mode, predict(modes))
