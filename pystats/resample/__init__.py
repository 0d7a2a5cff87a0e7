"""Splits and folds that pick the very rows that R picks."""
