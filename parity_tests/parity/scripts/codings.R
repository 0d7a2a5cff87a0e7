# Other contrasts than R's defaults, and Firth's method. Each marked line must agree.
cars <- transform(mtcars, gears = factor(gear), kind = ifelse(vs == 1, "straight", "V"))
fit <- lm(mpg ~ gears * kind, cars[-27, ], contrasts = list(kind = "contr.sum")) # fits
predict(fit, cars[1:5, ])
glm(am ~ cars$gears, gaussian, cars, contrasts = list(`cars$gears` = contr.treatment(3, base = 2))) # fits
logistf::logistf(vs ~ wt + gears, cars) -> firth # fits
predict(firth, cars[1:9, ], type = "response")
contrasts(cars$gears) <- contr.helmert(3)
lm(mpg ~ gears, cars) # fits
options(contrasts = c("contr.SAS", "contr.poly"))
lm(mpg ~ factor(cyl) + I(wt > 3), cars) # fits
cars$turn <- factor(rep(1:3, length.out = 32))
nnet::multinom(turn ~ kind + wt, cars) # fits
