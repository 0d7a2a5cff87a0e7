"""The numbers in each of R's six diagnostic panels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pystats.base.arrays import Floats, Ints
from pystats.formula.values import Factor
from pystats.models.linear.fit import Fit
from pystats.models.linear.inference import influence


@dataclass(frozen=True, eq=False)
class Rows:
    """Each row's diagnostics. As in R, rows of zero weight take no part."""

    fit: Fit

    @cached_property
    def places(self) -> Ints:
        return np.flatnonzero(self.fit.problem.prior_weights * np.ones(len(self.fit.eta)))

    @cached_property
    def labels(self) -> pd.Index:
        return self.fit.frame.index[self.places]

    @cached_property
    def _hat(self) -> Floats:
        return influence.leverages(self.fit)

    @cached_property
    def leverage(self) -> Floats:
        return self._hat[self.places]

    def standardized(self, type: str) -> Floats:
        return influence.standardised(self.fit, self._hat, type)[self.places]

    @cached_property
    def pearson(self) -> Floats:
        return self.standardized("pearson")

    @cached_property
    def cook(self) -> Floats:
        return influence.cook(self.fit, self._hat)[self.places]

    @property
    def predicted(self) -> tuple[str, Floats]:
        return "Fitted values" if self.fit.is_lm else "Predicted values", self.fit.eta[self.places]

    @property
    def pearson_name(self) -> str:
        return "Standardized residuals" if self.fit.is_lm else "Std. Pearson resid."


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    x_name: str
    x: Floats
    y_name: str
    y: Floats
    extremity: Floats
    """The rows highest in this are labelled."""
    smooth: bool = True
    line: tuple[float, float] | None = None
    """The intercept and slope of a line to compare the points with."""
    ticks: Sequence[tuple[float, str]] = ()
    spikes: bool = False
    cook_rank: int = 0
    """The model's rank, where the panel shows lines of equal Cook's distance."""


def residuals_vs_fitted(rows: Rows) -> Panel:
    is_lm = rows.fit.is_lm
    y = rows.fit.residual_values("response" if is_lm else "pearson")[rows.places]
    name = "Residuals" if is_lm else "Pearson Residuals"
    return Panel("Residuals vs Fitted", *rows.predicted, name, y, np.abs(y), line=(0, 0))


def quantiles(rows: Rows) -> Panel:
    """Against the normal for an lm; for a glm, the deviance residuals' sizes against the half-normal."""
    from scipy.special import ndtri

    is_lm = rows.fit.is_lm
    y = rows.pearson if is_lm else np.abs(rows.standardized("deviance"))

    def quantile(p: Floats) -> Floats:
        return np.asarray(ndtri(p if is_lm else (p + 1) / 2))

    count = np.count_nonzero(~np.isnan(y))
    inset = 3 / 8 if count <= 10 else 1 / 2
    x = np.full(len(y), np.nan)
    x[np.argsort(y, kind="stable")[:count]] = quantile(
        (np.arange(1, count + 1) - inset) / (count + 1 - 2 * inset)
    )
    line = None
    if count:
        (x1, x3), (y1, y3) = quantile(np.array([0.25, 0.75])), np.nanquantile(y, [0.25, 0.75])
        slope = (y3 - y1) / (x3 - x1)
        line = y1 - slope * x1, slope
    name = rows.pearson_name if is_lm else "|Std. Deviance resid.|"
    return Panel("Q-Q Residuals", "Theoretical Quantiles", x, name, y, np.abs(y), smooth=False, line=line)


def scale_location(rows: Rows) -> Panel:
    y = np.sqrt(np.abs(rows.pearson))
    return Panel("Scale-Location", *rows.predicted, f"√|{rows.pearson_name}|", y, y)


def cook_by_row(rows: Rows) -> Panel:
    x = np.arange(len(rows.cook), dtype=float)
    return Panel(
        "Cook's distance",
        "Row position",
        x,
        "Cook's distance",
        rows.cook,
        rows.cook,
        smooth=False,
        spikes=True,
    )


def residuals_vs_leverage(rows: Rows) -> Panel:
    """Where all leverages are equal, as in a balanced design, R spreads the rows by factor level instead."""
    leverage, design = rows.leverage, rows.fit.design
    values = rows.fit.frame.rows.values
    factors = [(place, value) for place, value in enumerate(values) if place and isinstance(value, Factor)]
    if not factors or np.ptp(leverage) > 1e-10 * leverage.mean():
        x = np.where(leverage < 1, leverage, np.nan)
        return Panel(
            "Residuals vs Leverage",
            "Leverage",
            x,
            rows.pearson_name,
            rows.pearson,
            rows.cook,
            line=(0, 0),
            cook_rank=rows.fit.rank,
        )
    cells, count = np.zeros(len(leverage)), 1
    for _, factor in factors:
        cells, count = cells * len(factor.levels) + factor.codes[rows.places], count * len(factor.levels)
    first, levels = factors[0][0], factors[0][1].levels
    width = count / len(levels)
    return Panel(
        "Constant Leverage: Residuals vs Factor Levels",
        f"Factor Level Combinations, by {design.terms.variable_labels[first]}",
        cells,
        rows.pearson_name,
        rows.pearson,
        rows.cook,
        line=(0, 0),
        ticks=[(width * place + (width - 1) / 2, level) for place, level in enumerate(levels)],
    )


def cook_vs_leverage(rows: Rows) -> Panel:
    x = rows.leverage / np.where(rows.leverage < 1, 1 - rows.leverage, np.nan)
    return Panel(
        "Cook's dist vs Leverage", "Leverage / (1 − Leverage)", x, "Cook's distance", rows.cook, rows.cook
    )


PANELS: dict[int, Callable[[Rows], Panel]] = {
    1: residuals_vs_fitted,
    2: quantiles,
    3: scale_location,
    4: cook_by_row,
    5: residuals_vs_leverage,
    6: cook_vs_leverage,
}
