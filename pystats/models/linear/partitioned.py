"""Fitting and predicting on a Dask frame, with the same code as in memory run on each partition."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import dask
import numpy as np
import pandas as pd

from pystats.base.frames import with_dates
from pystats.base.levels import common_levels
from pystats.errors import ArgumentError, DataError
from pystats.formula.design import Design
from pystats.formula.doubtful_text import is_date
from pystats.formula.frame import CompleteRows, ModelFrame, RowOptions, complete_rows
from pystats.formula.learn import learn_design
from pystats.formula.syntax import Name, names_in
from pystats.formula.terms import MAX_COLUMNS, Terms, terms_of
from pystats.formula.values import Factor
from pystats.model.arguments import check_formula
from pystats.model.request import Request
from pystats.models.linear.engines.fast import fisher_scoring
from pystats.models.linear.engines.partitions import Partitions
from pystats.models.linear.engines.problem import Problem
from pystats.models.linear.families.family import Family
from pystats.models.linear.fit import Fit
from pystats.models.linear.fitting import checked_counts, without_convergence
from pystats.models.linear.response import check_classes, classes_of_response, pose_problem

_ROW_ARGUMENTS = ("weights", "subset", "offset")


@dataclass(frozen=True)
class _Survey:
    rows: int
    omitted: int
    witnesses: pd.DataFrame
    """A few rows that between them show every level in the partition."""


def fit_partitions(fit_type: type[Fit], request: Request) -> Fit:
    options, family = request.options, request.settings.family
    if request.engine not in ("auto", "fast"):
        raise ArgumentError(f'The {request.engine} engine needs the data in memory. Leave engine="auto".')
    for name in _ROW_ARGUMENTS:
        if not isinstance(getattr(options, name), str | None):
            raise ArgumentError(f"With a Dask frame, {name} must be a column's name or an R expression.")
    terms = terms_of(check_formula(request.formula), request.data.columns)
    needed = _needed_columns(request, terms)
    parts = needed.to_delayed()
    survey = dask.delayed(partial(_survey, terms=terms, options=options), traverse=False)
    surveys = dask.compute(*map(survey, parts))
    rows = sum(each.rows for each in surveys)
    if not rows:
        raise DataError("No row of the Dask frame is complete and inside the subset.")

    categories = _categories(surveys, needed)
    witnesses = pd.concat([_with_categories(each.witnesses, categories) for each in surveys if each.rows])
    sample = complete_rows(terms, witnesses.reset_index(drop=True), options)
    design, values = learn_design(terms, sample.values, sample.learned, rows, contrasts=options.contrasts)
    _refuse_dates_as_text(design, sample)
    frame = ModelFrame(design, replace(sample, values=values), witnesses.index)
    check_classes(frame)
    design = _forget_unused_levels(design)
    pose = partial(_pose, design=design, options=options, family=family, categories=categories)
    table = Partitions(parts, pose, family, (rows, len(design.names)))

    counts = checked_counts(table, design, request)
    solution = fisher_scoring(table, request.settings.control)
    solution = without_convergence(solution) if fit_type.is_lm else solution
    classes, omitted = classes_of_response(frame, family), sum(each.omitted for each in surveys)
    fit = fit_type(request, design, None, "fast", classes, solution, table, omitted, known={"counts": counts})
    # Computed now, so that the fit prints after the cluster has closed.
    figures = {name: getattr(fit, name) for name in ("counts", "null_deviance", "aic", "dispersion")}
    return replace(fit, known=figures)


def _needed_columns(request: Request, terms: Terms) -> Any:
    """Dask reads only the columns selected."""
    columns = request.data.columns
    expressions = filter(None, (request.options.expression(name, columns) for name in _ROW_ARGUMENTS))
    names = {*terms.names, *names_in(*expressions)}
    if names - {*map(str, columns), *request.options.env, "T", "F", "pi"}:
        return request.data  # The error for an unknown name offers the nearest of all the columns.
    return request.data[[label for label in columns if str(label) in names]]


def _categories(surveys: Sequence[_Survey], data: Any) -> dict[Any, pd.CategoricalDtype]:
    """Where Dask does not know a column's categories, the order in which they turn up must not matter."""
    found = {}
    for name, dtype in data.dtypes.items():
        if isinstance(dtype, pd.CategoricalDtype) and not data[name].cat.known:
            parts = [each.witnesses[name].astype("category").cat for each in surveys if each.rows]
            levels = common_levels([part.categories for part in parts])
            found[name] = pd.CategoricalDtype(levels, any(part.ordered for part in parts))
        elif isinstance(dtype, pd.CategoricalDtype):
            found[name] = dtype
    return found


def _with_categories(part: pd.DataFrame, categories: Mapping[Any, pd.CategoricalDtype]) -> pd.DataFrame:
    part = part.copy(deep=False)
    for name, dtype in categories.items():
        part[name] = part[name].astype("category").cat.set_categories(dtype.categories, ordered=dtype.ordered)
    return part


def _refuse_dates_as_text(design: Design, sample: CompleteRows) -> None:
    """Dask turns dates into text unasked, and in memory the same column would count days."""
    for place in design.terms.used:
        value, label = sample.values[place], design.terms.variable_labels[place]
        is_column = isinstance(design.terms.variables[place], Name)
        if (
            is_column
            and isinstance(value, Factor)
            and value.kind == "text"
            and all(map(is_date, value.seen()))
        ):
            raise DataError(
                f"{label} holds dates as text, as Dask stores them. "
                f"Write as.Date({label}) to count days, or factor({label}) for a class for each date."
            )


def _survey(part: pd.DataFrame, terms: Terms, options: RowOptions) -> _Survey:
    if part.empty:
        return _Survey(0, 0, part)
    rows = complete_rows(terms, part, options, partial=True)
    chosen = [np.arange(min(len(rows), 1))]
    for place, value in enumerate(rows.values):
        if isinstance(value, Factor):
            firsts = pd.Series(value.codes).drop_duplicates().index.to_numpy()
            chosen.append(firsts[: MAX_COLUMNS + 2 if place in (0, *terms.used) else 2])
    positions = np.unique(np.concatenate(chosen))
    return _Survey(
        len(rows), len(rows.omitted), part.iloc[positions if rows.kept is None else rows.kept[positions]]
    )


def _forget_unused_levels(design: Design) -> Design:
    """The levels of a subtracted column, often an ID, were not gathered."""
    kept = (0, *design.terms.used)
    variables = [
        each if place in kept else replace(each, levels=()) for place, each in enumerate(design.variables)
    ]
    return replace(design, variables=tuple(variables))


def _pose(
    part: pd.DataFrame,
    design: Design,
    options: RowOptions,
    family: Family,
    categories: Mapping[Any, pd.CategoricalDtype],
) -> Problem | None:
    if part.empty:
        return None
    part = _with_categories(part, categories)
    rows = complete_rows(design.terms, part, options, partial=True)
    if not len(rows):
        return None
    values = list(rows.values)
    for place in (0, *design.terms.used):
        value, variable = values[place], design.variables[place]
        if isinstance(value, Factor):
            values[place] = value = value.with_levels(variable.levels)
        unknown_level = isinstance(value, Factor) and value.codes.min() < 0
        if unknown_level or isinstance(value, Factor) != (variable.kind in ("factor", "ordered")):
            raise DataError(f"{design.terms.variable_labels[place]} has another type in some partitions.")
    return pose_problem(ModelFrame(design, replace(rows, values=tuple(values)), part.index), family)


def predict_partitions(fit: Fit, newdata: Any, predict: Callable[..., Any], columns: list[str] | None) -> Any:
    """A lazy Series, or a frame with these columns, partitioned as the data is."""
    request = replace(fit.request, data=None)
    known = {"dispersion": fit.dispersion, "df_residual": fit.df_residual}
    light = replace(fit, request=request, training_frame=None, table=None, r_model=None, known=known)
    data = fit.request.data if newdata is None else with_dates(newdata)
    meta = pd.Series(index=data._meta.index, dtype=float)
    work = partial(_predict, fit=light, predict=predict, training=newdata is None)
    return data.map_partitions(work, meta=pd.DataFrame(dict.fromkeys(columns, meta)) if columns else meta)


def _predict(part: pd.DataFrame, fit: Fit, predict: Callable[..., Any], training: bool) -> Any:
    if training and len(part):
        rows = complete_rows(fit.design.terms, part, fit.request.options, partial=True)
        if rows.kept is not None:
            found = predict(fit, part.iloc[rows.kept], partial_data=True)
            return rows.padded(found, part.index) if fit.request.options.na_action == "exclude" else found
    return predict(fit, part, partial_data=True)
