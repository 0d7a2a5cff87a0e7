# Lesson 4 in R: the script that lesson4_birthwt.py ports.

births <- MASS::birthwt
births$race <- factor(births$race, labels = c("white", "black", "other"))

summary(births[c("low", "age", "lwt", "race", "smoke")])
counts <- table(smoke = births$smoke, low = births$low)
prop.table(counts, 1)
chisq.test(counts)
t.test(lwt ~ low, births)

fit <- glm(low ~ age + lwt + race + smoke + ht + ui, binomial, births)
robust <- sandwich::vcovHC(fit)
exp(cbind(coef(fit), lmtest::coefci(fit, vcov. = robust)))
car::Anova(fit)
lmtest::lrtest(fit, glm(low ~ age + lwt + race * smoke + ht + ui, binomial, births))
marginaleffects::avg_slopes(fit, vcov = robust)

p <- predict(fit, type = "response")
ROCR::performance(ROCR::prediction(p, births$low), "auc")@y.values[[1]]
pscl::pR2(fit)

firth <- logistf::logistf(low ~ lwt + smoke + factor(ptl), births)
confint(firth)
