"""Model specifications, and how well a model predicts rows that it never saw."""
