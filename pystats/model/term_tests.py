"""car's `Anova`: each term, tested after the others."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Bools, Floats
from pystats.base.progress import progress
from pystats.errors import ArgumentError
from pystats.formula.design import Design
from pystats.model.covariance import Covariance, with_covariance
from pystats.model.model import Fitted, Model, member
from pystats.printing.frames import headed
from pystats.stats.tails import chi_squared_tail

Pairs = dict[str, tuple[Bools, Bools]]
"""For each term, the columns of the model without it and of the model with it."""

_TYPES: dict[Any, int] = {2: 2, "2": 2, "II": 2, 3: 3, "3": 3, "III": 3}


@public
def Anova(
    fit: Fitted, type: int | str = 2, test_statistic: str | None = None, vcov: Covariance = None
) -> pd.DataFrame:
    """Test each term of a model after the others, whatever their order.

    Parameters
    ----------
    fit
        A model from `glm`, `lm` or `multinom`.
    type
        2 tests a term without the interactions that contain it. 3 tests it with them, and so depends on the
        contrasts.
    test_statistic
        For a `glm`, "LR" (the default), "Wald" or "F". An `lm` gets F tests.
    vcov
        Another covariance, as for `coeftest`. The tests are then Wald's.

    Returns
    -------
    DataFrame
        A row for each term.

    Notes
    -----
    In R: `car::Anova(fit, type = 2)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.glm("low ~ factor(race) + smoke", ps.data("birthwt"), "binomial")
    >>> ps.Anova(fit)["LR Chisq"].round(2).to_dict()
    {'factor(race)': 9.83, 'smoke': 9.69}
    """
    if not isinstance(type, int | str) or type not in _TYPES:
        raise ArgumentError(
            f"type must be 2 or 3, not {type!r:.40}. For terms in turn, or for several models, use anova."
        )
    table: pd.DataFrame = member(with_covariance(fit, vcov), "term_tests", "Anova")(
        _TYPES[type], test_statistic
    )
    return table


def nested_columns(design: Design, type: int, with_intercept: bool = False) -> Pairs:
    """Type 2 sets aside the interactions that contain a term. Type 3 keeps every other column."""
    terms, assign = design.terms, design.assign
    pairs = {"(Intercept)": (assign != 0, assign >= 0)} if with_intercept and terms.intercept else {}
    for place, (label, members) in enumerate(zip(terms.labels, terms.members, strict=True), 1):
        higher = [
            other for other, each in enumerate(terms.members, 1) if type == 2 and set(members) < set(each)
        ]
        larger = ~np.isin(assign, higher)
        pairs[label] = larger & (assign != place), larger
    if not pairs:
        raise ArgumentError("The model has no terms to test.")
    return pairs


def gains(pairs: Pairs, refit: Callable[[Bools], tuple[float, int]]) -> tuple[Floats, Floats]:
    """What each term takes off the deviance, and adds to the count of parameters."""
    distinct = {columns.tobytes(): columns for pair in pairs.values() for columns in pair}
    found = {key: refit(columns) for key, columns in progress(distinct.items(), "Refitting", len(distinct))}
    smaller, larger = np.array(
        [[found[columns.tobytes()] for columns in pair] for pair in pairs.values()]
    ).swapaxes(0, 1)
    df = larger[:, 1] - smaller[:, 1]
    return np.where(df > 0, np.maximum(smaller[:, 0] - larger[:, 0], 0), np.nan), df


def heading_of(model: Model, type: int, title: str = "Analysis of Deviance Table") -> str:
    return f"{title} (Type {'I' * type} tests)\n\nResponse: {model.design.terms.variable_labels[0]}\n"


def likelihood_ratio_table(
    model: Model, type: int, pairs: Pairs, refit: Callable[[Bools], tuple[float, int]], dispersion: float = 1
) -> pd.DataFrame:
    falls, df = gains(pairs, refit)
    columns = {
        "LR Chisq": falls / dispersion,
        "Df": df,
        "Pr(>Chisq)": chi_squared_tail(falls / dispersion, df),
    }
    return headed(pd.DataFrame(columns, index=list(pairs)), heading_of(model, type))
