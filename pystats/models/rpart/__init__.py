"""Classification and regression trees, as in rpart."""
