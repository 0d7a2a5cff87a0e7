"""Models as JSON, which needs no R."""
