"""The commands, and how their errors and warnings reach the terminal."""

import atexit
import gc
import inspect
import sys
import warnings
from importlib.metadata import version
from typing import Annotated, Any

import typer

from pystats.cli.check import check
from pystats.cli.demo import demo
from pystats.cli.doctor import doctor
from pystats.cli.glm.command import glm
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
    # Left to itself, the list of commands cuts each description to one line.
    app.command(short_help=inspect.cleandoc(command.__doc__ or "").partition("\n\n")[0])(command)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"pystats {version('pystats-r')}")
        raise typer.Exit


@app.callback()
def _options(
    show_version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Declare the options that come before a command."""


def _plain_warning(message: Warning | str, *_: Any, **__: Any) -> str:
    return f"Warning: {message}\n"


def main() -> None:
    warnings.formatwarning = _plain_warning
    # Loading the libraries makes many lasting objects. Searching them for garbage, then and on the way out, would
    # take a fifth of a small command's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="pystats")
    except Exception as error:
        from rbridge import BridgeError

        if not isinstance(error, PystatsError | BridgeError | OSError | MemoryError):
            raise
        print(f"Error: {str(error) or 'out of memory'}", file=sys.stderr)
        sys.exit(2)
