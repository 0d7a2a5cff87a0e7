"""The `pystats` command."""

from pystats.cli.app import main

__all__ = ["main"]
