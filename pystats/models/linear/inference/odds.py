"""Coefficients in plain terms: odds ratios, and how much of one variable makes up for another."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from pystats.base.arguments import public
from pystats.base.hints import choice, listing
from pystats.base.printout import Printout
from pystats.errors import ArgumentError
from pystats.formula.syntax import names_in
from pystats.model.intervals import chosen_positions, tails_of
from pystats.model.model import Fitted
from pystats.model.odds import odds_table
from pystats.models.linear.fit import Fit, as_fit
from pystats.models.linear.inference.confint import profile_intervals, wald_intervals
from pystats.models.linear.printout import modelled_class, significant


def odds_ratios(fit: Fit, level: float = 0.95, method: str | None = None) -> pd.DataFrame:
    if fit.family.link != "logit":
        raise ArgumentError(
            f"Odds ratios need the logit link, but this model has the {fit.family.link} link."
        )
    methods = ["profile", "wald"] if fit.has_own_covariance else ["wald"]
    is_wald = choice("method", method or methods[0], methods) == "wald"
    bounds = (wald_intervals if is_wald else profile_intervals)(fit, None, level)
    heading = f"Odds ratios, with {'Wald' if is_wald else 'profile-likelihood'} intervals"
    heading += "\n" if fit.has_own_covariance else " from the covariance given\n"
    return odds_table(
        fit.coefficients, bounds, fit.design.assign == 0, f"{heading}{modelled_class(fit)[:-1]}\n"
    )


@dataclass(frozen=True, repr=False)
class Tradeoff(Printout):
    change: str
    offset_by: str
    estimate: float
    lower: float
    upper: float
    level: float

    def __float__(self) -> float:
        return self.estimate

    def __str__(self) -> str:
        interval = f"{significant(self.lower)} to {significant(self.upper)}"
        if np.isinf(self.upper):
            interval = f"unbounded, as the effect of {self.offset_by} may be zero"
        return (
            f"One more unit of {self.change} is cancelled by {significant(abs(self.estimate))} "
            f"{'more' if self.estimate >= 0 else 'less'} of {self.offset_by}.\n"
            f"{100 * self.level:g} % interval for the move in {self.offset_by} (Fieller): {interval}."
        )


@public
def tradeoff(fit: Fitted, change: str, offset_by: str, level: float = 0.95) -> Tradeoff:
    """How far one variable must move to cancel the effect of one more unit of another.

    Parameters
    ----------
    fit
        A model from `glm` or `lm`.
    change
        The variable that rises by one unit: a coefficient, or a term with only one.
    offset_by
        The variable that moves to cancel it.
    level
        The confidence level.

    Returns
    -------
    Tradeoff
        Its `estimate`, with the bounds `lower` and `upper` by Fieller's method.

    Notes
    -----
    In R: `-coef(fit)[change] / coef(fit)[offset_by]`, which has no interval.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lm("mpg ~ wt + hp", ps.data("mtcars"))
    >>> round(ps.tradeoff(fit, "wt", "hp").estimate)
    -122
    """
    model, tail = as_fit(fit, "tradeoff"), tails_of(level)[1]
    pair = [_position(model, name) for name in (change, offset_by)]
    if pair[0] == pair[1]:
        raise ArgumentError("change and offset_by must be two different coefficients.")
    (a, b), v = model.solution.coefficients[pair], model.covariance[np.ix_(pair, pair)]
    known = model.family.has_fixed_dispersion
    critical = (special.ndtri(tail) if known else special.stdtrit(model.df_residual, tail)) ** 2
    # The interval holds the moves m for which a + m b is not significantly far from zero.
    square, linear, constant = (
        b * b - critical * v[1, 1],
        a * b - critical * v[0, 1],
        a * a - critical * v[0, 0],
    )
    ends = [-np.inf, np.inf]
    if square > 0:
        ends = [(-linear + sign * np.sqrt(linear**2 - square * constant)) / square for sign in (-1, 1)]
    names = model.design.names
    return Tradeoff(names[pair[0]], names[pair[1]], float(-a / b), float(ends[0]), float(ends[1]), level)


def _position(fit: Fit, name: str) -> int:
    design, terms = fit.design, fit.design.terms
    if name in terms.labels and name not in design.names:
        own = [design.names[place] for place in np.flatnonzero(design.assign == terms.labels.index(name) + 1)]
        if len(own) > 1:
            raise ArgumentError(f"{name} has several coefficients. Name one of {listing(own)}.")
        name = own[0]
    (place,) = chosen_positions(design.names, name)
    if not fit.solution.estimable[place]:
        raise ArgumentError(f"{name} is aliased, and has no coefficient.")
    reads = [set(names_in(*(terms.variables[member] for member in term))) for term in terms.members]
    term = design.assign[place] - 1
    if term >= 0 and (
        also := [terms.labels[k] for k, other in enumerate(reads) if k != term and other & reads[term]]
    ):
        raise ArgumentError(
            f"The variable of {name} also enters through {listing(also)}, so its effect is not one number, "
            "and no single tradeoff holds. Compare predictions at the values that interest you."
        )
    return place
