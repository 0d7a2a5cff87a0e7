## ---- borrowed
lm(mpg ~ drat, mtcars)
