"""From formula text to a model matrix: syntax tree, terms, model frame, columns."""
