# Lesson 2 in R: the script that lesson2_spam.py ports. Run it from the project's folder.

library(rsample)
library(parsnip)
library(yardstick)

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

line <- fit(linear_reg(), line_breaks ~ num_char, train)
mae(augment(line, test), line_breaks, .pred)
