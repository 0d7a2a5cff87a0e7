"""R's layout of vectors, matrices, calls and tables of tests, on a console 80 wide."""
