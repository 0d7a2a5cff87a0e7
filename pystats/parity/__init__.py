"""Proof that the engines agree: `compare`, its report, and checking an R script."""
