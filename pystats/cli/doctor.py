"""`pystats doctor`: which R is in use, or why none works."""

import platform
import sys

import typer

_ROUTES = {"own": "this Python's own rpy2 and R", "private": "the private R from `pystats install-r`"}


def doctor() -> None:
    """Say which R and rpy2 are in use, or why none works and what cures it. Exits with 1 when none works."""
    import rbridge

    _show("Python", f"{platform.python_version()} ({sys.executable})")
    try:
        found = rbridge.installation()
        collation = rbridge.run(
            "if (capabilities('ICU')) icuGetCollate('actual') else Sys.getlocale('LC_COLLATE')"
        )
    except rbridge.BridgeError as error:
        typer.echo(str(error))
        raise typer.Exit(1) from None
    _show("R", f"{found.r_version} ({found.r_home})")
    _show("rpy2", f"{found.rpy2_version} (under {found.python})")
    _show("Route", _ROUTES[found.route])
    for reason in found.passed_over:
        _show("Not used", reason)
    _show("Collation", collation)
    typer.echo("R works.")


def _show(label: str, value: str) -> None:
    typer.echo(f"{label:<10} {value}")
