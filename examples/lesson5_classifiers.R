# Lesson 5 in R: the script that lesson5_classifiers.py ports.

contest <- function(formula, train, test, k) {
  columns <- function(rows) model.matrix(formula, rows)[, -1]
  response <- all.vars(formula)[[1]]
  set.seed(5)
  logistic <- glm(formula, binomial, train)
  linear <- MASS::lda(formula, train)
  quadratic <- MASS::qda(formula, train)
  bayes <- e1071::naiveBayes(formula, train)
  neighbours <- caret::knn3(formula, train, k = k)
  tree <- rpart::rpart(formula, train)
  lasso <- glmnet::cv.glmnet(columns(train), train[[response]], family = "binomial")

  truth <- test[[response]]
  print(table(truth, levels(truth)[1 + (predict(logistic, test, type = "response") > 0.5)]))
  print(table(truth, predict(linear, test)$class))
  print(table(truth, predict(quadratic, test)$class))
  print(table(truth, predict(bayes, test)))
  print(table(truth, predict(neighbours, test, type = "class")))
  print(table(truth, predict(tree, test, type = "class")))
  print(table(truth, predict(lasso, columns(test), type = "class")))
}

market <- ISLR::Smarket
contest(Direction ~ Lag1 + Lag2, market[market$Year < 2005, ], market[market$Year == 2005, ], 3)

cards <- ISLR::Default
cards[c("balance", "income")] <- scale(cards[c("balance", "income")])
set.seed(5)
rows <- sample(nrow(cards), 7000)
contest(default ~ balance + income, cards[rows, ], cards[-rows, ], 15)
