"""A `glm` or `lm` as R's own object, both ways."""
