"""nnet's `multinom`."""
