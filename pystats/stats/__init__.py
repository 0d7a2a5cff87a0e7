"""Distributions and tests."""
