"""The commands, and how their errors and warnings reach the terminal."""

import sys
import warnings
from typing import Any

import typer

from pystats.cli.check import check
from pystats.cli.demo import demo
from pystats.cli.doctor import doctor
from pystats.cli.glm import glm
from pystats.cli.install_r import install_r
from pystats.errors import PystatsError

app = typer.Typer(
    help="R's modelling workflow in Python, proved against R.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (demo, glm, check, install_r, doctor):
    app.command()(command)


def _plain_warning(message: Warning | str, *_: Any, **__: Any) -> str:
    return f"Warning: {message}\n"


def main() -> None:
    warnings.formatwarning = _plain_warning
    try:
        app(prog_name="pystats")
    except Exception as error:
        from rbridge import BridgeError

        if not isinstance(error, PystatsError | BridgeError | OSError | MemoryError):
            raise
        print(f"Error: {str(error) or 'out of memory'}", file=sys.stderr)
        sys.exit(2)
