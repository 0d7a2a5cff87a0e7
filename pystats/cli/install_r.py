"""`pystats install-r`: create or extend the private R."""

from typing import Annotated

import typer


def install_r(
    packages: Annotated[
        list[str] | None,
        typer.Option(
            "--with",
            metavar="PACKAGE ...",
            help="R packages to add, spelled as in library(): --with caret pROC",
        ),
    ] = None,
    # An option takes one value, so the names after the first arrive here.
    more_packages: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="PACKAGE")] = None,
) -> None:
    """Install a private R from conda-forge, or add packages to it. Needs no conda, compiler or root."""
    import rbridge

    names = " ".join([*(packages or ()), *(more_packages or ())]).replace(",", " ").split()
    private = rbridge.install(names)
    typer.echo(f"The private R is ready in {private.prefix}")
    typer.echo(f"Packages: {', '.join(private.packages)}")
