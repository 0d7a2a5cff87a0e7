"""Nearest neighbours, as in class and caret."""
