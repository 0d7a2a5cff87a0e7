"""Everything after the fit, written once for all engines."""
