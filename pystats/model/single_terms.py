"""R's `drop1` and `add1`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Bools, Floats
from pystats.errors import ArgumentError, warn
from pystats.formula.frame import ModelFrame, model_frame
from pystats.formula.terms import terms_of, update_formula
from pystats.model.model import Fitted, Model, as_model, member
from pystats.model.scope import addable, droppable, require_in_model, scope_terms, term_sets
from pystats.printing.frames import headed

Columns = dict[str, Floats]
"""By R's heading: the unchanged model, then each changed one."""


@public
def drop1(
    fit: Fitted, scope: str | Sequence[str] | None = None, test: str = "none", k: float = 2
) -> pd.DataFrame:
    """Compare a model with each model that has one term fewer.

    Parameters
    ----------
    fit
        A model from `glm`, `lm` or `multinom`.
    scope
        The terms to try, as a formula or a list. By default every term that is not part of an interaction.
    test
        "none", "Chisq", "LRT", "Rao" or "F".
    k
        The penalty for each parameter in the AIC.

    Returns
    -------
    DataFrame
        A row for the model itself, and one for each term left out.

    Notes
    -----
    In R: `drop1(fit)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lm("mpg ~ wt + hp", ps.data("mtcars"))
    >>> ps.drop1(fit)["AIC"].round(1).to_dict()
    {'<none>': 63.8, 'wt': 88.4, 'hp': 73.2}
    """
    model = as_model(fit)
    present = term_sets(model.design.terms)
    labels = droppable(present, {})
    if scope is not None:
        require_in_model(wanted := scope_terms(model.design.terms, scope), present, "scope")
        labels = [present[key] for key in wanted]
    if hasattr(model, "drop_terms"):  # A kind whose R method has a table of its own.
        table: pd.DataFrame = model.drop_terms(labels)
        return table
    return _headed("deletions", model, labels, member(model, "without_terms", "drop1")(labels, test, k))


@public
def add1(fit: Fitted, scope: str | Sequence[str], test: str = "none", k: float = 2) -> pd.DataFrame:
    """Compare a model with each model that has one term more.

    Parameters
    ----------
    fit
        A model from `glm`, `lm` or `multinom`.
    scope
        The terms to try: a formula such as "~ . + x + z", or a list.
    test
        "none", "Chisq", "LRT", "Rao" or "F".
    k
        The penalty for each parameter in the AIC.

    Returns
    -------
    DataFrame
        A row for the model itself, and one for each term added.

    Notes
    -----
    In R: `add1(fit, scope)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lm("mpg ~ wt + hp", ps.data("mtcars"))
    >>> ps.add1(fit, "~ . + cyl")["AIC"].round(1).to_dict()
    {'<none>': 63.8, 'cyl': 62.7}
    """
    model = as_model(fit)
    labels = addable(term_sets(model.design.terms), scope_terms(model.design.terms, scope))
    if not labels:
        raise ArgumentError("scope has no term to add to the model.")
    return _headed("additions", model, labels, member(model, "with_terms", "add1")(labels, test, k))


def _headed(what: str, model: Model, labels: Sequence[str], columns: Columns) -> pd.DataFrame:
    table = pd.DataFrame(columns, index=["<none>", *labels])
    return headed(table, f"Single term {what}\n\nModel:\n{model.formula_lines}\n")


def candidates(model: Model, labels: Sequence[str]) -> tuple[ModelFrame, Bools, dict[str, Bools]]:
    """A frame with all the new terms, the model's own columns in it, and those with each new term.

    As in R, every candidate is coded and fitted on the rows that are complete for all of them.
    """
    terms = model.design.terms
    new = scope_terms(terms, list(labels))
    wider = terms_of(update_formula(terms.formula, "~ . + " + " + ".join(f"({label})" for label in labels)))
    frame = model_frame(wider, model.data, model.request.options)
    if not frame.rows.are_at(model.frame.rows.kept):
        warn(f"using the {len(frame.rows)}/{len(model.frame.rows)} rows from a combined fit")
    order = list(term_sets(wider))
    own = {label: frame.design.assign == order.index(key) + 1 for key, label in zip(new, labels, strict=True)}
    base = ~np.any(list(own.values()), axis=0)
    return frame, base, {label: base | columns for label, columns in own.items()}
