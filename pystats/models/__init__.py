"""The kinds of model, one to a folder. No shared code imports from here."""
