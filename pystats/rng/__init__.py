"""R's random number generator: the same seed gives the same draws."""
