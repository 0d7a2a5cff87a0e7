"""The pictures that only a `glm` or `lm` has."""
