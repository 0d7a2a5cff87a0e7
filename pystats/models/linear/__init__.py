"""`glm` and `lm`."""
