# Lesson 2 in R: the script that lesson2_spam.py ports. Run it from the project's folder.

library(rsample)
library(parsnip)
library(yardstick)
library(recipes)
library(workflows)
library(tune)

email <- read.csv("data/email.csv")
flags <- c("spam", "to_multiple", "winner", "format", "re_subj")
email[flags] <- lapply(email[flags], factor)
by_length <- glm(spam ~ log(num_char), binomial, email)

set.seed(123)
split <- initial_split(email, prop = 0.80, strata = spam)
train <- training(split)
test <- testing(split)

model <- fit(logistic_reg(), spam ~ num_char + to_multiple + winner + format + re_subj, train)
scored <- augment(model, test)
conf_mat(scored, spam, .pred_class)
table(test$spam, scored$.pred_1 > 0.25)
roc_auc(scored, spam, .pred_1, event_level = "second")

steps <- recipe(spam ~ num_char + line_breaks + to_multiple + winner + format + re_subj + number, train) |>
  step_log(num_char, line_breaks) |>
  step_dummy(all_nominal_predictors()) |>
  step_normalize(all_numeric_predictors())
flow <- workflow() |> add_recipe(steps) |> add_model(logistic_reg())
collect_metrics(fit_resamples(flow, vfold_cv(train, v = 5)))
conf_mat(augment(fit(flow, train), test), spam, .pred_class)
collect_metrics(last_fit(flow, split))

line <- fit(linear_reg(), line_breaks ~ num_char, train)
mae(augment(line, test), line_breaks, .pred)
