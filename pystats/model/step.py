"""R's `step`: choosing terms one at a time by AIC."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.hints import choice
from pystats.base.numbers import format_number
from pystats.errors import ArgumentError, DataError, FitError, warn
from pystats.formula.terms import update_formula
from pystats.model.fitting import fit_request
from pystats.model.model import Fitted, HoldsModel, Model, as_model, member
from pystats.model.scope import (
    TermSets,
    addable,
    droppable,
    require_in_model,
    scope_terms,
    term_sets,
)
from pystats.model.single_terms import Columns
from pystats.printing.tables import number_matrix, tests_table

AnyModel = TypeVar("AnyModel", bound=Model)
_PATH = ["Step", "Df", "Deviance", "Resid. Df", "Resid. Dev", "AIC"]


@public
def step(
    fit: AnyModel | HoldsModel,
    scope: str | Fitted | Mapping[str, str | Fitted] | None = None,
    direction: str | None = None,
    k: float = 2,
    trace: bool = True,
    steps: int = 1000,
) -> AnyModel:
    """Choose a model by AIC, adding or dropping one term at a time.

    Parameters
    ----------
    fit
        A model from `glm`, `lm` or `multinom`.
    scope
        The largest model, as a formula or a fit; or a dict with the keys "lower" and "upper".
    direction
        "both", "backward" or "forward". The default is "backward" with no scope, and "both" with one.
    k
        The penalty for each parameter. The log of the number of rows gives BIC.
    trace
        Whether to print each step.
    steps
        The most steps to take.

    Returns
    -------
    Glm, Lm or Multinom
        The model that the search ends at. Its `anova` lists the steps.

    Notes
    -----
    In R: `step(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.step(ps.lm("mpg ~ .", ps.data("mtcars")), trace=False).formula
    'mpg ~ wt + qsec + am'
    """
    model: Any = as_model(fit)
    first, aic = model, member(model, "criterion", "step")(k)
    default = "backward" if scope is None else "both"
    direction = choice(
        "direction", default if direction is None else direction, ("both", "backward", "forward")
    )
    lower, upper = _bounds(model, scope)
    if (
        direction != "backward"
        and isinstance(scope, str)
        and upper.keys() == term_sets(model.design.terms).keys()
    ):
        warn(
            "scope has no term to add: a dot in it means the model's own terms. Pass the largest fit as scope."
        )
    if not aic > -np.inf:
        raise FitError(
            f"AIC is {'-infinity' if aic < 0 else 'not defined'} for this model, so step cannot proceed."
        )
    path = [("", np.nan, np.nan, model.df_residual, model.deviance, aic)]
    if trace:
        print(f"Start:  {_state(model, aic)}")
    for _ in range(steps):
        change = _best_change(model, lower, upper, direction, k, trace)
        if change is None:
            break
        before, model = model, _changed(model, change)
        if model.nobs != before.nobs:
            raise DataError(
                f"The number of rows in use has changed with '{change}'. Drop incomplete rows first."
            )
        previous, aic = aic, model.criterion(k)
        if trace:
            print(f"\nStep:  {_state(model, aic)}")
        if aic >= previous + 1e-7:
            break
        moved = (model.df_residual - before.df_residual, abs(model.deviance - before.deviance))
        path.append((change, *moved, model.df_residual, model.deviance, aic))
    request = replace(model.request, engine=first.request.engine)
    # The search runs on the fast engine, without warnings. An engine asked for by name fits the answer.
    if model is not first and request.engine not in ("auto", "fast"):
        model = fit_request(request)
    elif model is not first:
        model.give_warnings()
    chosen: AnyModel = model.but(request=request, anova=pd.DataFrame(path, columns=_PATH))
    return chosen


def _state(fit: Any, aic: float) -> str:
    return f"AIC={format_number(round(aic, 2))}\n{fit.formula_lines}\n"


def _bounds(fit: Any, scope: Any) -> tuple[TermSets, TermSets]:
    terms, present = fit.design.terms, term_sets(fit.design.terms)
    if scope is None:
        return {}, present
    limits = scope if isinstance(scope, Mapping) else {"upper": scope}
    if not limits.keys() <= {"lower", "upper"}:
        raise ArgumentError(f'A scope has the keys "lower" and "upper", not {list(limits)}.')
    lower, upper = (scope_terms(terms, limits[end]) if end in limits else {} for end in ("lower", "upper"))
    require_in_model(lower, present, "The lower scope")
    if "upper" in limits and (outside := [label for key, label in present.items() if key not in upper]):
        raise ArgumentError(f"The upper scope does not include the model's terms {outside}.")
    return lower, upper


def _best_change(
    fit: Any, lower: TermSets, upper: TermSets, direction: str, k: float, trace: bool
) -> str | None:
    present = term_sets(fit.design.terms)
    rows: dict[str, dict[str, float]] = {}
    if direction != "forward" and (labels := droppable(present, lower)):
        rows = _by_change("-", labels, fit.without_terms(labels, "none", k))
        if idle := [change for change, row in rows.items() if row["Df"] == 0]:
            return idle[-1]  # A wholly aliased term goes first, unannounced.
    if direction != "backward" and (labels := addable(present, upper)):
        added = _by_change("+", labels, fit.with_terms(labels, "none", k))
        rows |= {change: row for change, row in added.items() if row["Df"] != 0 and change not in rows}
    if not rows:
        return None
    # Two changes that give one model tie, and rounding must not choose between them.
    order = sorted(rows, key=lambda change: round(rows[change]["AIC"], 9))
    if trace:
        table = pd.DataFrame([rows[change] for change in order], index=order)
        print(tests_table(table) if table.shape[1] > 2 else number_matrix(table))
    return None if order[0] == "<none>" else order[0]


def _by_change(sign: str, labels: list[str], columns: Columns) -> dict[str, dict[str, float]]:
    changes = ["<none>", *(f"{sign} {label}" for label in labels)]
    return {
        change: {name: float(column[row]) for name, column in columns.items()}
        for row, change in enumerate(changes)
    }


def _changed(fit: Any, change: str) -> Model:
    formula = update_formula(fit.design.terms.formula, f"~ . {change[0]} ({change[2:]})")
    settings = fit.request.settings.for_other_terms()
    return fit_request(
        replace(fit.request, formula=formula, data=fit.data, settings=settings, engine="fast"), quiet=True
    )
