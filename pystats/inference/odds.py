"""Coefficients in plain terms: odds ratios, and how much of one variable makes up for another."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from pystats.base.arguments import generic, public
from pystats.base.arrays import Floats, Ints
from pystats.base.factors import level_label
from pystats.base.hints import listing
from pystats.base.numbers import format_number
from pystats.base.printout import Printout
from pystats.errors import ArgumentError
from pystats.formula.syntax import names_in
from pystats.inference.confint import chosen_positions, confint, tails_of
from pystats.models.describe import modelled_class, significant
from pystats.models.fit import Fit, as_fit
from pystats.printing.frames import headed
from pystats.printing.grids import matrix_lines

_MOST_FIXED_DIGITS = 12


def odds_table(estimates: "pd.Series[float]", bounds: pd.DataFrame) -> pd.DataFrame:
    """From log-odds and their intervals."""
    with np.errstate(over="ignore"):
        values = np.column_stack([np.exp(estimates), np.exp(bounds), 100 * np.expm1(estimates)])
    return pd.DataFrame(values, index=estimates.index, columns=["odds ratio", *bounds.columns, "% change"])


def odds_cells(table: pd.DataFrame) -> pd.DataFrame:
    """The table as text, with digits enough to tell each ratio from 1 and from its bounds."""
    values = table.to_numpy(dtype=float)
    digits = np.array([_digits_to_tell_apart(row[:-1]) for row in values.tolist()])
    columns = [_in_one_notation(column, digits) for column in values.T[:-1]]
    columns.append(_in_one_notation(values[:, -1], np.full(len(values), 3)))
    return pd.DataFrame(np.array(columns, dtype=object).T, table.index, table.columns)


def _digits_to_tell_apart(ratios: list[float]) -> int:
    distinct = {1.0, *filter(math.isfinite, ratios)}
    return 1 + next(n for n in range(3, 18) if len({f"{each:.{n}g}" for each in distinct}) == len(distinct))


def _in_one_notation(values: Floats, digits: Ints) -> list[str]:
    """Each value with at least its own count of digits."""
    sized = np.isfinite(values) & (values != 0)
    powers = np.floor(np.log10(np.abs(values[sized])))
    decimals = int((digits[sized] - 1 - powers).max(initial=0))
    is_short = decimals + powers.max(initial=0) <= _MOST_FIXED_DIGITS
    spec = f".{decimals}f" if is_short else f".{digits.max() - 1}e"
    return [format(value, spec) if math.isfinite(value) else format_number(value) for value in values]


def odds_layout(table: pd.DataFrame) -> str:
    labels = [":".join(map(level_label, row)) if isinstance(row, tuple) else str(row) for row in table.index]
    return "\n".join(
        matrix_lines(odds_cells(table).to_numpy().T.tolist(), labels, list(map(str, table.columns)))
    )


@generic
def odds_ratios(fit: Any, level: float = 0.95) -> Any:
    """What one more unit of each variable multiplies the odds by, with R's profile interval."""
    model = as_fit(fit, "odds_ratios")
    if model.family.link != "logit":
        raise ArgumentError(
            f"Odds ratios need the logit link, but this model has the {model.family.link} link."
        )
    table = odds_table(model.coefficients, confint(model, level=level))
    # The intercept is the odds at zero, and not a change in them.
    table.loc[model.design.assign == 0, "% change"] = np.nan
    return headed(
        table, f"Odds ratios, with profile-likelihood intervals\n{modelled_class(model)[:-1]}\n", odds_layout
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
def tradeoff(fit: Any, change: str, offset_by: str, level: float = 0.95) -> Tradeoff:
    """How far `offset_by` must move to cancel one unit of `change`. Each is a coefficient, or a term with only one."""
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
