"""Bundled tables and users' files."""
