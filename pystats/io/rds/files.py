"""R's own file format, both ways."""

import gzip
from os import SEEK_END, PathLike
from pathlib import Path
from typing import Any

import rbridge
from pystats.base.arguments import public
from pystats.base.atomic import atomic_path
from pystats.base.frames import as_frame
from pystats.base.inputs import Data, FileName
from pystats.errors import ArgumentError, DataError, FormulaError, PystatsError, warn
from pystats.io.rds.pandas_types import types_note, with_noted_types
from pystats.io.rds.recipes import read_recipe
from pystats.io.rds.session import run_on_file, source
from pystats.model.model import Fitted, as_model, is_fitted
from pystats.model.registry import kind_named
from pystats.pipelines.specs import ModelFit
from pystats.pipelines.workflow import WorkflowFit


@public
def write_rds(fit_or_frame: Fitted | Data, path: FileName) -> None:
    """Save a model or a table for R's `readRDS`. This needs R.

    A model becomes R's own object, which holds only the columns and rows that the model
    used.

    Parameters
    ----------
    fit_or_frame
        A fitted model, or a table.
    path
        The file to write. If writing fails, a file that was there stays as it was.

    Returns
    -------
    None
        The result is the file.

    Notes
    -----
    In R: `saveRDS(object, file)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.write_rds(ps.lm("mpg ~ wt", ps.data("mtcars")), "line.rds")
    >>> ps.read_rds("line.rds").formula
    'mpg ~ wt'
    """
    _check_path(path)
    if is_fitted(fit_or_frame):
        model = as_model(fit_or_frame)
        code, sources, values = model.r_object_code()
        if isinstance(fit_or_frame, ModelFit):
            # R gets the model inside, which needs no package. The note makes it a parsnip fit again for us.
            code, values["note"] = f"`attr<-`({code}, 'pystats_parsnip', note)", fit_or_frame.note()
        if model.training_frame is None:
            warn(
                "This fit does not hold its rows. R can predict new data from it, but not analyse or plot it."
            )
    else:
        frame = as_frame(fit_or_frame, "fit_or_frame")
        code, sources = "`attr<-`(frame, 'pandas_types', note)", ()
        values = {"frame": frame, "note": types_note(frame)}
    with atomic_path(path) as scratch:
        try:
            run_on_file(f"save_quickly({code}, path)", (source("assemble"), *sources), path=scratch, **values)
        except rbridge.BridgeError as error:
            raise DataError(f"Cannot write {path}: {error}") from None
        if not _is_whole(scratch):
            raise DataError(f"Cannot write {path}: the file was cut short. The disk may be full.")


def _is_whole(written: Path) -> bool:
    """R reports no failure in writing a file's last block."""
    try:
        with gzip.open(written) as content:
            return content.seek(0, SEEK_END) > 0
    except EOFError:
        return False


@public
def read_rds(path: FileName) -> Any:
    """Read a file from R's `saveRDS`. This needs R. No code in the file is run.

    Parameters
    ----------
    path
        The file.

    Returns
    -------
    Model, DataFrame or another value
        A `glm` or `lm` becomes a model with R's stored numbers, which then needs no R. A parsnip fit, or a
        workflow with a recipe, stays one.
        A data frame, vector, matrix or list becomes its Python counterpart.

    Notes
    -----
    In R: `readRDS(file)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.write_rds(ps.data("iris"), "iris.rds")
    >>> ps.read_rds("iris.rds").shape
    (150, 5)
    """
    _check_path(path)
    file = Path(path).expanduser().resolve()
    try:
        found = run_on_file(
            "read_file(path)", (source("inert"), source("describe"), source("recipe")), path=file
        )
    except rbridge.BridgeError as error:
        raise DataError(f"Cannot read {path}: {_cause(file, error)}.") from None
    if "model" not in found:
        return with_noted_types(found["value"], found["note"][0]) if found["note"] else found["value"]
    try:
        read = kind_named(found["model"]["fitter"]).from_rds
        assert read is not None  # describe.R lets no other kind through.
        fit = read(found["model"])
        if not found["parsnip"]:
            return fit
        held = ModelFit.from_note(fit, found["parsnip"])
        return WorkflowFit(held, read_recipe(found["recipe"])) if "recipe" in found else held
    except (DataError, FormulaError) as error:
        raise type(error)(f"Cannot reproduce the model in {path}. {error}") from None
    except PystatsError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        # The file decides the shape of every part, so any of them may be absent or malformed.
        raise DataError(f"Cannot read {path}: the model in it is damaged or incomplete.") from error


def _check_path(path: object) -> None:
    if not isinstance(path, str | PathLike):
        raise ArgumentError(f"path must be a file's name, not {type(path).__name__}.")


def _cause(file: Path, error: rbridge.BridgeError) -> str:
    if not file.is_file():
        return "it is a folder" if file.is_dir() else "there is no such file"
    if not file.stat().st_size:
        return "the file is empty"
    if isinstance(error, rbridge.ConversionError) or "rds_refusal" in getattr(error, "classes", ()):
        return str(error)
    return f"it is damaged, cut short, or not from R's saveRDS (R says: {error})"
