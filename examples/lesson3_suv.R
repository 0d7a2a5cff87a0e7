# Lesson 3 in R: the script that lesson3_suv.py ports. Run it from the project's folder. The table is simulated.

both <- c("Age", "EstimatedSalary")
ads <- read.csv("data/suv_ads.csv")[c(both, "Purchased")]

set.seed(123)
chosen <- caTools::sample.split(ads$Purchased, SplitRatio = 0.75)
train <- subset(ads, chosen)
test <- subset(ads, !chosen)
train[both] <- scale(train[both])
test[both] <- scale(test[both])

fit <- glm(Purchased ~ ., family = binomial, data = train)
p <- predict(fit, test, type = "response")
table(test$Purchased, p > 0.5)

axis <- seq(-3, 3, by = 0.02)
grid <- expand.grid(Age = axis, EstimatedSalary = axis)
image(axis, axis, matrix(predict(fit, grid) > 0, length(axis)), col = c("tomato", "springgreen3"))
