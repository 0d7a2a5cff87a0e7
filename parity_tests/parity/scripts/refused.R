# Models that pystats cannot fit. Each marked line must be listed with the words after "refused".
cars <- transform(mtcars, gears = factor(gear))
lm(cbind(mpg, hp) ~ wt, cars) # refused several responses
lm(mpg ~ rank(wt), cars) # refused rank()
sqrt <- function(x) x^0.4
lm(mpg ~ sqrt(wt), cars) # refused own function
lm(mpg ~ log(wt[sample(32)]), cars) # refused random numbers
glm(carb ~ wt, MASS::negative.binomial(2), cars) # refused not a family
glm(carb ~ wt, poisson, cars, mustart = carb) # refused mustart
nnet::multinom(gears ~ wt, cars, decay = 1:9 / 10) # refused decay
lm(I(2 * wt + 1 / 3) ~ wt, cars) # refused noise
nnet::multinom(Species ~ ., iris) # refused converge
nnet::multinom(Species ~ ., iris, maxit = 1000) # refused Separation
lm(terms(model.frame(mpg ~ poly(wt, 2), cars)), cars[1:20, ]) # refused another model's terms
MASS::lda(gears ~ wt, cars, method = "t") # refused moment
summary(rpart::rpart(carb ~ wt, cars, method = "poisson")) # refused anova and class
MASS::glm.nb(Days ~ Age, MASS::quine) # refused glm.nb
MASS::polr(gears ~ wt, cars) # refused polr
class::knn.cv(cars[1:2], cars$gears) # refused knn.cv
model <- ipred::ipredknn(gears ~ wt + hp, cars) # refused ipredknn
model <- MASS::lqs(mpg ~ wt, cars) # refused class lqs
try(glm(nothing ~ wt, data = cars), silent = TRUE) # refused failed
glm(am ~ wt, binomial, cars, maxit = 2) # refused did not converge
options(scipen = 999)
lm(mpg ~ factor(am * 100000), cars) # refused scipen
contr.mine <- function(n, ...) contr.sum(n)
lm(mpg ~ gears, cars, contrasts = list(gears = "contr.mine")) # refused contr.mine
logistf::logistf(am ~ wt, cars, firth = FALSE) # refused firth
glmnet::glmnet(cars[2:4], cars$mpg, intercept = FALSE) # refused intercept
MASS::qda(gears ~ wt, cars, CV = TRUE) # refused no model
