"""caret's `train`."""
