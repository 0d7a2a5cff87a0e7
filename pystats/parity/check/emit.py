"""A model as a CSV file and a Python script that reproduces it with no R."""

import csv
import hashlib
import json
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader

from pystats.base.hints import listing
from pystats.errors import DataError
from pystats.model.referee import referee_of
from pystats.parity.check.events import Place
from pystats.parity.check.model import Reproduction

# The digests of the files that we wrote, which alone may be replaced.
_MANIFEST = ".pystats-check.json"
_READ_AS_TEXT = ("text", "factor", "date", "float64")


def write_script(folder: Path, script: Path, place: Place, model: Reproduction) -> None:
    prefix = re.sub(r"\W+", "_", script.stem)[:60]
    stem = base = f"{prefix}_line{place.line}_{place.function}"
    number = 1
    while (folder / f"{stem}.py").exists():
        number += 1
        stem = f"{base}_{number}"
    recipe, data = model.recipe, model.recipe.data
    kinds = {str(name): _kind(column) for name, column in data.items()}
    missing = _missing_mark(data[[name for name, kind in kinds.items() if kind in ("text", "factor")]])
    data.to_csv(folder / f"{stem}.csv", index=False, na_rep=missing, quoting=csv.QUOTE_NONNUMERIC)

    environment = Environment(
        loader=PackageLoader("pystats.parity.check", ""), trim_blocks=True, keep_trailing_newline=True
    )
    # Whatever came from the script enters the code through this filter, as a literal.
    environment.filters["literal"] = repr
    expected = model.expected
    code = environment.get_template("script.jinja").render(
        about=f"The {place.function} at line {place.line} of {script.name}.",
        csv=f"{stem}.csv",
        types={name: "str" if kind in _READ_AS_TEXT else kind for name, kind in kinds.items()},
        missing=missing,
        factors={
            name: (data[name].cat.categories.tolist(), bool(data[name].cat.ordered))
            for name, kind in kinds.items()
            if kind == "factor"
        },
        decimals=[name for name, kind in kinds.items() if kind == "float64"],
        dates=[name for name, kind in kinds.items() if kind == "date"],
        recipe=recipe,
        expected=zip(expected.names, expected.coefficients.tolist(), expected.errors.tolist(), strict=True),
        tolerance=model.tolerance,
        groups=expected.groups,
        stops_early=referee_of(place.function).stops_early,
    )
    (folder / f"{stem}.py").write_text(code, encoding="utf-8")


def _kind(column: "pd.Series[Any]") -> str:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "factor"
    if column.dtype.kind in "fib":
        return str(column.dtype)
    return "date" if pd.api.types.infer_dtype(column.dropna()) == "date" else "text"


def _missing_mark(texts: pd.DataFrame) -> str:
    mark = "NA"
    while texts.isin([mark]).any(axis=None):
        mark += "_"
    return mark


def check_destination(folder: Path) -> None:
    """Fail before the script runs, rather than after."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise DataError(f"--emit needs a folder, but {nearest} is a file.")


def publish(staged: Path, folder: Path) -> None:
    """Move the staged files into the folder, unless one would replace a file that is not as we wrote it."""
    digests = {path.name: _digest(path) for path in sorted(staged.iterdir())}
    ours = _manifest(folder / _MANIFEST)
    taken = [
        name
        for name, digest in digests.items()
        if (path := folder / name).is_symlink()
        or (path.exists() and (path.is_dir() or _digest(path) not in (ours.get(name), digest)))
    ]
    if taken:
        raise DataError(
            f"Nothing was written to {folder}, because that would replace {listing(taken, 4)}, which pystats "
            "did not write or which you have changed. Move them, or name another folder."
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # All are copied before any is renamed, so a full disk changes nothing.
        with TemporaryDirectory(dir=folder, prefix=".pystats-") as name:
            scratch = Path(shutil.copytree(staged, Path(name, "files")))
            (scratch / _MANIFEST).write_text(json.dumps(ours | digests, indent=1), encoding="utf-8")
            for file in (*digests, _MANIFEST):
                (scratch / file).replace(folder / file)
    except OSError as error:
        raise DataError(f"Cannot write to {folder}: {error.strerror or error}.") from None


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _manifest(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError):
        raise DataError(f"{path} is not as pystats wrote it. Remove it, or name another folder.") from None
