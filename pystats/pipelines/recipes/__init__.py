"""tidymodels' recipes: steps that learn from training rows, and then do the same to any rows."""
