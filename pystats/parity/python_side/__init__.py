"""The steps of a Python script, or of a model from another library."""
