"""`compare`: one model on several engines."""
