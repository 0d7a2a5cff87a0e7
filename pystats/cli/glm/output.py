"""The results of `pystats glm` as text, JSON and a file of predictions."""

import io
import json
import math
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import pystats as ps
from pystats.base.atomic import atomic_path
from pystats.base.factors import level_label
from pystats.base.names import make_names
from pystats.cli.glm.input import printable
from pystats.cli.glm.workflow import Results
from pystats.errors import ArgumentError
from pystats.io.tables.numerals import NUMBER
from pystats.io.tables.read_file import NOT_TEXT

_RATES = ("accuracy", "error_rate", "sensitivity", "specificity", "precision", "base_accuracy")
_FIGURES = (
    "nobs",
    "deviance",
    "null_deviance",
    "df_residual",
    "df_null",
    "aic",
    "dispersion",
    "iter",
    "converged",
)


def check_targets(source: Path, targets: dict[str, Path | None]) -> None:
    """Refuse, before any work, an output that cannot be written or would replace another file of this run."""
    taken = {"the data": source.absolute()}
    for flag, given in targets.items():
        if given is None:
            continue
        try:
            target = given.expanduser().resolve()
        except RuntimeError as error:
            raise ArgumentError(f"{flag} cannot write {given}: {error}") from None
        if not target.parent.is_dir():
            raise ArgumentError(f"{flag} cannot write {given}: there is no folder {target.parent}.")
        if given.exists() and not given.is_file():
            raise ArgumentError(f"{flag} cannot write {given}: it is not an ordinary file.")
        if target.suffix.lower() in NOT_TEXT:
            raise ArgumentError(f"{flag} does not write {target.suffix} files. See --help.")
        for what, other in taken.items():
            if target == other or (target.exists() and other.exists() and target.samefile(other)):
                raise ArgumentError(f"{flag} {given} would overwrite {what}. Choose another name.")
        taken[f"the file of {flag}"] = target


def print_results(results: Results, warnings: list[str], as_json: bool) -> None:
    if as_json:
        print(json.dumps(_plain(_as_data(results, warnings)), indent=2, allow_nan=False))
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    print(printable(_as_text(results)))


def _as_text(results: Results) -> str:
    parts = [f"Data:  {results.data_line}\nSplit: {results.split_line}", str(ps.summary(results.fit))]
    if results.odds_ratios is not None:
        parts.append(str(results.odds_ratios))
    if results.error_matrix is not None:
        parts += [f"{results.scored_line}:", str(results.error_matrix)]
        if results.direction_line:
            parts.append(results.direction_line)
    if results.errors:
        lines = [f"  {name.upper():<5}{value:.7g}" for name, value in results.errors.items()]
        parts.append("\n".join([f"{results.scored_line}:", *lines]))
    if results.comparison is not None:
        parts.append(str(results.comparison))
    return "\n\n".join(part.strip("\n") for part in parts)


def _as_data(results: Results, warnings: list[str]) -> dict[str, Any]:
    fit, plan, matrix = results.fit, results.plan, results.error_matrix
    split = {"prop": plan.prop, "seed": results.seed, "strata": plan.strata}
    split |= {"training_rows": results.training_rows, "test_rows": len(results.scored)}
    counts = ("positive", "tn", "fp", "fn", "tp", *_RATES)
    return {
        "formula": fit.formula,
        "family": fit.family.family,
        "link": fit.family.link,
        "engine": fit.engine,
        "rows": len(results.table.frame),
        "split": None if results.seed is None else split,
        "coefficients": ps.summary(fit).coefficients.reindex(fit.coefficients.index).to_dict("index"),
        **{name: getattr(fit, name) for name in _FIGURES},
        "odds_ratios": None if results.odds_ratios is None else results.odds_ratios.to_dict("index"),
        "intervals": None if results.odds_ratios is None else results.intervals,
        "measured_on": {"set": results.scored_set, "rows": results.measured_rows},
        "modelled_class": None if results.predicted is None else results.modelled_class,
        "error_matrix": matrix
        and {"cutoff": plan.cutoff, **{name: getattr(matrix, name) for name in counts}},
        "errors": results.errors or None,
        "compare": results.comparison and results.comparison.to_dict(),
        "warnings": warnings,
    }


def _plain(value: Any) -> Any:
    """Data that JSON can hold: a number that is not finite is null."""
    if isinstance(value, dict):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_plain(each) for each in value]
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, str | int | None) else level_label(value)


def write_predictions(results: Results, path: Path) -> None:
    """One row for each row predicted: where it is in the input, the prediction, and then its own columns."""
    rows, lines = results.scored.index, results.table.lines
    ours = {
        "row": rows,
        "line": None if lines is None else lines[rows - 1],
        "set": results.scored_set,
        "actual": results.actual,
        "probability" if results.fit.family.is_binomial else "predicted": results.estimate,
    }
    if results.predicted is not None:
        ours["predicted"] = results.predicted
    known = pd.DataFrame({name: values for name, values in ours.items() if values is not None}, index=rows)
    table = pd.concat([known, results.scored], axis="columns")
    # R's names cannot start a spreadsheet formula either.
    table = table.set_axis(make_names(list(table.columns)), axis="columns")
    safe = pd.DataFrame({name: _inert(column) for name, column in table.items()})
    with atomic_path(path) as scratch:
        safe.to_csv(scratch, index=False, na_rep="NA", compression=None)


def _inert(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Text that a spreadsheet would run gets an apostrophe before it."""
    if column.dtype.kind in "iufM":
        return column

    def inert(value: Any) -> str:
        text = level_label(value).replace("\r", "\n")
        return f"'{text}" if re.match(r"\s*[=+\-@]|\t", text) and not re.fullmatch(NUMBER, text) else text

    codes, values = pd.factorize(column.map(str, na_action="ignore") if column.dtype == object else column)
    return pd.Series(np.array([*map(inert, values), None], dtype=object)[codes], index=column.index)
