"""R's own file format."""
