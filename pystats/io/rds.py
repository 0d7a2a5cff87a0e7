"""R's own file format, both ways."""

import gzip
from os import SEEK_END, PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import rbridge
from pystats.base.arguments import public
from pystats.base.atomic import atomic_path
from pystats.base.factors import level_label
from pystats.base.frames import as_frame
from pystats.errors import ArgumentError, DataError, FormulaError, PystatsError, warn
from pystats.io.rds_fit import stored_fit
from pystats.io.rds_parts import fit_parts, multinom_parts
from pystats.io.rds_session import run_r
from pystats.io.rds_types import types_note, with_noted_types
from pystats.models.fit import Fit, as_fit
from pystats.models.model import Model, as_model
from pystats.models.multinom_fit import Multinom
from pystats.models.parsnip import ModelFit, ModelSpec


@public
def write_rds(fit_or_frame: Any, path: str | PathLike[str]) -> None:
    """Save a fit or a table for R's `readRDS`. The file appears whole or not at all.

    A fit becomes a real `glm`, `lm` or `multinom` that holds only the columns and rows which the model used.
    """
    _check_path(path)
    values: dict[str, Any]
    if isinstance(fit_or_frame, Model) or isinstance(getattr(fit_or_frame, "fit", None), Model):
        fit = as_model(fit_or_frame)
        if isinstance(fit, Multinom):
            code, values = "assemble_multinom(parts)", {"parts": multinom_parts(fit)}
        else:
            code, values = "assemble_fit(parts)", {"parts": fit_parts(as_fit(fit, "write_rds"))}
        if isinstance(fit_or_frame, ModelFit):
            code, values["note"] = f"`attr<-`({code}, 'pystats_parsnip', note)", _parsnip_note(fit_or_frame)
        if fit.training_frame is None:
            warn(
                "This fit does not hold its rows. R can predict new data from it, but not analyse or plot it."
            )
    else:
        frame = as_frame(fit_or_frame, "fit_or_frame")
        code, values = "`attr<-`(frame, 'pandas_types', note)", {"frame": frame, "note": types_note(frame)}
    with atomic_path(path) as scratch:
        try:
            run_r(f"save_quickly({code}, path)", "assemble", path=scratch, **values)
        except rbridge.BridgeError as error:
            raise DataError(f"Cannot write {path}: {error}") from None
        if not _is_whole(scratch):
            raise DataError(f"Cannot write {path}: the file was cut short. The disk may be full.")


def _parsnip_note(fit: ModelFit) -> dict[str, Any]:
    """R gets the model inside, which needs no package. The note makes it a parsnip fit again in `read_rds`."""
    levels = [] if fit.outcome is None else list(map(level_label, fit.outcome.categories))
    return {"levels": levels, "ordered": bool(fit.outcome is not None and fit.outcome.ordered)}


def _as_parsnip_fit(fit: Fit, found: dict[str, Any]) -> ModelFit:
    engine, levels = fit.request.function, np.ravel(found["levels"]).tolist()
    if not levels:
        return ModelFit(ModelSpec("linear_reg", engine), fit, None)
    if len(fit.classes or ()) != 2:
        raise DataError("Its parsnip fit has more than two classes, which parsnip itself labels wrongly.")
    return ModelFit(
        ModelSpec("logistic_reg", engine), fit, pd.CategoricalDtype(levels, bool(found["ordered"]))
    )


def _is_whole(written: Path) -> bool:
    """R reports no failure in writing a file's last block."""
    try:
        with gzip.open(written) as content:
            return content.seek(0, SEEK_END) > 0
    except EOFError:
        return False


@public
def read_rds(path: str | PathLike[str]) -> Any:
    """Read a file from R's `saveRDS`. Nothing in the file is run.

    A `glm` or `lm` becomes a fit with R's stored numbers, which then needs no R. A parsnip fit stays one.
    A data frame becomes a pandas frame, and a vector, matrix or list of data becomes its Python counterpart.
    """
    _check_path(path)
    source = Path(path).expanduser().resolve()
    try:
        found = run_r("read_file(path)", "inert", "describe", path=source)
    except rbridge.BridgeError as error:
        raise DataError(f"Cannot read {path}: {_cause(source, error)}.") from None
    if "model" not in found:
        return with_noted_types(found["value"], found["note"][0]) if found["note"] else found["value"]
    try:
        fit = stored_fit(found["model"])
        return _as_parsnip_fit(fit, found["parsnip"]) if found["parsnip"] else fit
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


def _cause(source: Path, error: rbridge.BridgeError) -> str:
    if not source.is_file():
        return "it is a folder" if source.is_dir() else "there is no such file"
    if not source.stat().st_size:
        return "the file is empty"
    if isinstance(error, rbridge.ConversionError) or "rds_refusal" in getattr(error, "classes", ()):
        return str(error)
    return f"it is damaged, cut short, or not from R's saveRDS (R says: {error})"
