"""Firth's penalised logistic regression."""
