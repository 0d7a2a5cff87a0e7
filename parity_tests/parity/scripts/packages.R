# Fits through other packages.
library(dplyr)
library(parsnip)
cars <- as_tibble(mtcars) %>% mutate(am = factor(am), gear = factor(gear))
cars %>% filter(wt < 5) %>% lm(mpg ~ wt, data = .) # fits
logistic_reg() %>% set_engine("glm") %>% fit(am ~ wt, data = cars) # fits
fit_xy(linear_reg(), cars[, c("wt", "hp")], cars$mpg) # fits
fit(multinom_reg(), gear ~ wt, data = cars) # fits
full <- glm(mpg ~ wt + qsec + drat + carb, data = mtcars) # fits
step(full, trace = 0) # fits
boot::cv.glm(mtcars, full) # fits 32
boot::boot(mtcars, function(d, i) coef(lm(mpg ~ wt, d, subset = i)), R = 20) # fits 21
ggplot2::ggplot(cars, ggplot2::aes(wt, mpg)) + ggplot2::geom_smooth(method = "lm") # fits
caret::train(mpg ~ wt, mtcars, method = "lm", trControl = caret::trainControl("cv", 3)) # fits 4
