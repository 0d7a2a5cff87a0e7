"""marginaleffects' `avg_slopes`."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import log_ndtr, ndtri

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.factors import level_label
from pystats.base.frames import column_of
from pystats.base.inputs import Data
from pystats.base.numbers import format_numbers
from pystats.base.progress import progress
from pystats.errors import ArgumentError, DataError
from pystats.formula.columns import value_of
from pystats.formula.newdata import NewRows, encode_new
from pystats.formula.syntax import names_in
from pystats.formula.values import Numeric, as_factor
from pystats.model.covariance import Covariance, with_covariance
from pystats.model.intervals import interval_headings, tails_of
from pystats.model.model import Fitted, Model, as_model, member
from pystats.model.predictors import (
    check_predictor,
    columns_in,
    discrete_columns,
    named_by_text,
    training_rows,
)
from pystats.printing.frames import headed
from pystats.printing.grids import matrix_lines, printable
from pystats.printing.p_values import format_p_values

# The step of a slope's central difference, as a share of the variable's range.
_STEP = 1e-4


@public
def avg_slopes(
    fit: Fitted,
    newdata: Data | None = None,
    variables: str | Sequence[str] | None = None,
    type: str | None = None,
    *,
    vcov: Covariance = None,
    conf_level: float = 0.95,
) -> pd.DataFrame:
    """Average marginal effects: how much the prediction moves with each variable, averaged over the rows.

    A number gets its slope. A factor, a logical or a column of 0 and 1 gets the change from its first level
    to each other one. A variable moves in every term that it is part of.

    Parameters
    ----------
    fit
        A model from `glm`, `lm`, `multinom` or `logistf`.
    newdata
        The rows to average over. By default those that the model used, without their weights.
    variables
        The columns to move. By default every predictor.
    type
        "response", the default, or "link".
    vcov
        Another covariance, as for `coeftest`.
    conf_level
        The level of the intervals.

    Returns
    -------
    DataFrame
        The columns `term`, `contrast`, `estimate`, `std.error`, `statistic`, `p.value`, `s.value`, `conf.low`
        and `conf.high`. For several classes there is also `group`.

    Notes
    -----
    In R: `marginaleffects::avg_slopes(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("low ~ lwt * smoke", ps.data("birthwt"), "binomial")
    >>> ps.avg_slopes(fit).set_index("term")["estimate"].round(4).to_dict()
    {'lwt': -0.0032, 'smoke': 0.1431}
    """
    model = as_model(with_covariance(fit, vcov))
    average, quantiles = member(model, "average_with_gradient", "avg_slopes"), ndtri(tails_of(conf_level))
    terms, trained = model.design.terms, training_rows(model)
    predictors = columns_in(model, [terms.variables[place] for place in (*terms.used, *terms.offsets)])
    asked = predictors if variables is None else [variables] if isinstance(variables, str) else variables
    names = sorted({check_predictor("variables", name, predictors) for name in asked})
    if not names:
        raise ArgumentError("The model has no predictor to take a slope for.")
    grid = _Grid(model, trained if newdata is None else named_by_text(newdata), newdata is None)
    covariance = np.nan_to_num(member(model, "vcov", "avg_slopes")().to_numpy())
    rows = []
    for name in progress(names, "Averaging", len(names)):
        changes = list(_changes(model, name, column_of(trained, name), grid.data))
        base = average(grid.encoded(name, changes[0][1]), type)
        for contrast, _, high, size in changes:
            means, gradient = (
                (new - old) / size
                for new, old in zip(average(grid.encoded(name, high), type), base, strict=True)
            )
            if not np.isfinite(means).all():
                raise DataError(
                    f"Some rows have no prediction when {name} moves, as at the edge of a log() or with a "
                    "missing value."
                )
            errors = np.sqrt(np.maximum(np.einsum("ij,jk,ik->i", gradient, covariance, gradient), 0))
            groups = list(map(level_label, model.outcomes or ())) if len(means) > 1 else [None]
            rows += [
                (name, group, contrast, mean, error)
                for group, mean, error in zip(groups, means, errors, strict=True)
            ]
    table = pd.DataFrame(rows, columns=["term", "group", "contrast", "estimate", "std.error"]).dropna(
        axis=1, how="all"
    )
    with np.errstate(all="ignore"):
        table["statistic"] = table["estimate"] / table["std.error"]
    log_p = np.log(2) + log_ndtr(-table["statistic"].abs())
    table["p.value"], table["s.value"] = np.exp(log_p), -log_p / np.log(2)
    table["conf.low"], table["conf.high"] = (
        table["estimate"] + each * table["std.error"] for each in quantiles
    )
    return headed(table, "", _Layout(type or model.means_type, conf_level))


class _Grid:
    """The rows to average over."""

    def __init__(self, model: Model, data: pd.DataFrame, are_own: bool) -> None:
        options = model.request.options
        # An offset that came as an array belongs to the training rows, and is added back for them.
        has_array = are_own and options.offset is not None and not isinstance(options.offset, str)
        self.design, self.data = model.design, data
        self.options = replace(options, offset=None) if has_array else options
        self.extra: Floats | None = None
        rows = self._encode(data)
        if has_array:
            assert model.frame.rows.offset is not None
            self.extra = model.frame.rows.offset - (0 if rows.offset is None else rows.offset)
        if not len(data) or rows.lacks_level is not None:
            raise DataError("newdata must have rows, with no missing value. Drop the incomplete rows first.")

    def _encode(self, data: pd.DataFrame) -> NewRows:
        with warnings.catch_warnings(action="ignore"):  # They would speak of rows that the user never passed.
            return encode_new(self.design, data, self.options)

    def encoded(self, name: str, values: Any) -> NewRows:
        changed = self.data.copy(deep=False)
        changed[name] = values
        rows = self._encode(changed)
        return (
            rows
            if self.extra is None
            else replace(rows, offset=self.extra + (0 if rows.offset is None else rows.offset))
        )


def _changes(
    model: Model, name: str, trained: "pd.Series[Any]", data: pd.DataFrame
) -> Iterator[tuple[str, Any, Any, float]]:
    """Each contrast's name, the variable's values before and after, and the size of the move."""
    value = value_of(trained, name)
    if isinstance(value, Numeric) and value.unit:
        raise ArgumentError(
            f"{name} holds dates or times. Make it a number of days, or leave it out with variables=."
        )
    is_number = isinstance(value, Numeric) and value.kind != "logical" and name not in discrete_columns(model)
    if isinstance(value, Numeric) and is_number and not np.isin(value.values, (0, 1)).all():
        _refuse_steps(model, name)
        own, step = column_of(data, name).astype(float), _STEP * (np.ptp(value.values) or 1)
        yield "dY/dX", own - step / 2, own + step / 2, step
        return
    factor = as_factor(value)
    codes, first_rows = np.unique(factor.codes, return_index=True)
    first, *others = (
        (factor.levels[code], row) for code, row in zip(codes, first_rows, strict=True) if code >= 0
    )
    if not others:
        raise DataError(f"{name} has only one value in the rows used, so it has no effect to average.")

    def everywhere(row: int) -> Any:
        return trained.array.take(np.full(len(data), row))

    for label, row in sorted(others):
        yield f"{label} - {first[0]}", everywhere(first[1]), everywhere(row), 1


def _refuse_steps(model: Model, name: str) -> None:
    """Through cut(x, 3) or I(x > 0), a slope is zero but for the rows on an edge, where R's is enormous."""
    terms = model.design.terms
    for place in sorted(terms.used):
        if model.design.variables[place].levels and name in names_in(terms.variables[place]):
            raise ArgumentError(
                f"{name} moves the prediction in steps, through {terms.variable_labels[place]}, so it has no slope. "
                "Make that a column of the data, or leave it out with variables=."
            )


class _Layout:
    def __init__(self, type: str, level: float) -> None:
        self.type, self.level = type, level

    def __call__(self, table: pd.DataFrame) -> str:
        columns, notes = {}, {"Term": "", "Type": self.type, "Comparison": ""}
        for name, note in {"term": "Term", "group": "", "contrast": "Comparison"}.items():
            texts = list(map(printable, table[name])) if name in table else []
            if note and len(set(texts)) == 1:
                notes[note] = texts[0]
            elif texts:
                columns[name.capitalize()] = [text.ljust(max(map(len, texts))) for text in texts]
        low, high = interval_headings(self.level)
        for heading, name in {"Estimate": "estimate", "Std. Error": "std.error", "z": "statistic"}.items():
            columns[heading] = format_numbers(table[name], 3)
        columns["Pr(>|z|)"] = format_p_values(table["p.value"].tolist(), 3, smallest=0.001)
        columns["S"] = [
            f"{value:.1f}".replace("nan", "NA").replace("inf", "Inf") for value in table["s.value"]
        ]
        columns |= {low: format_numbers(table["conf.low"], 3), high: format_numbers(table["conf.high"], 3)}
        grid = matrix_lines(list(columns.values()), [""] * len(table), list(columns))
        return "\n".join(["", *grid, "", *(f"{name}: {text}" for name, text in notes.items() if text), ""])
