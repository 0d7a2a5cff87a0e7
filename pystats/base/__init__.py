"""What base R gives every other layer: frames, factors, level order and numbers as text."""
