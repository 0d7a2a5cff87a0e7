"""Arguments that wait to be tuned, their usual ranges, and grids over them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.expand_grid import expand_grid
from pystats.errors import ArgumentError
from pystats.rng.arguments import numbers, whole_number

Range = Sequence[float]


@dataclass(frozen=True)
class Tunable:
    id: str = ""

    def __repr__(self) -> str:
        return f'tune("{self.id}")' if self.id else "tune()"


def waiting(arguments: Mapping[str, Any]) -> list[str]:
    """The names that a grid knows them by."""
    return [value.id or name for name, value in arguments.items() if isinstance(value, Tunable)]


def filled(arguments: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: values.get(value.id or name, value) if isinstance(value, Tunable) else value
        for name, value in arguments.items()
    }


@public
def tune(id: str = "") -> Tunable:
    """Mark an argument of a model or a step, for `tune_grid` to fill in.

    Parameters
    ----------
    id
        Its name in the grid, if that is not the argument's.

    Returns
    -------
    Tunable
        The mark.

    Notes
    -----
    In R: `tune()`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.linear_reg("glmnet", penalty=ps.tune()).arguments
    {'penalty': tune()}
    """
    return Tunable(str(id))


@dataclass(frozen=True)
class Parameter:
    name: str
    range: Range
    scale: str = "plain"
    """Or "whole", or "log10" where the range is of exponents."""

    def __post_init__(self) -> None:
        ends = numbers("range", self.range)
        if len(ends) != 2 or not np.isfinite(ends).all() or ends[0] > ends[1]:
            raise ArgumentError(f"The range of {self.name} must be two numbers, the lower first.")

    def values(self, count: int) -> Any:
        values = np.linspace(self.range[0], self.range[1], count)
        return (
            10**values
            if self.scale == "log10"
            else np.unique(np.floor(values).astype(int))
            if self.scale == "whole"
            else values
        )


@public
def grid_regular(*parameters: Parameter, levels: int | Sequence[int] = 3) -> pd.DataFrame:
    """Every combination of evenly spaced values.

    Parameters
    ----------
    *parameters
        Ranges, such as `penalty()`.
    levels
        How many values each has: one number, or one for each.

    Returns
    -------
    pandas.DataFrame
        A row for each candidate.

    Notes
    -----
    In R: `dials::grid_regular(...)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.grid_regular(ps.mixture(), ps.min_n(), levels=[3, 2]).shape
    (6, 2)
    """
    counts = [whole_number("levels", count, 1) for count in numbers("levels", levels)]
    if (
        not parameters
        or not all(isinstance(each, Parameter) for each in parameters)
        or len(counts) not in (1, len(parameters))
    ):
        raise ArgumentError(
            "grid_regular takes parameters such as ps.penalty(), and one number of levels, or one for each."
        )
    return expand_grid(
        **{each.name: each.values(counts[place % len(counts)]) for place, each in enumerate(parameters)}
    ).reset_index(drop=True)


@public
def penalty(range: Range = (-10, 0)) -> Parameter:
    """The range over which to tune glmnet's lambda.

    Parameters
    ----------
    range
        The lowest and the highest. Powers of ten.

    Returns
    -------
    Parameter
        For `grid_regular`.

    Notes
    -----
    In R: `dials::penalty()`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.grid_regular(ps.penalty(), levels=2)["penalty"].tolist()
    [1e-10, 1.0]
    """
    return Parameter("penalty", range, "log10")


@public
def mixture(range: Range = (0, 1)) -> Parameter:
    """The range over which to tune glmnet's alpha.

    Parameters
    ----------
    range
        The lowest and the highest. From ridge at 0 to the lasso at 1.

    Returns
    -------
    Parameter
        For `grid_regular`.

    Notes
    -----
    In R: `dials::mixture()`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.grid_regular(ps.mixture(), levels=2)["mixture"].tolist()
    [0.0, 1.0]
    """
    return Parameter("mixture", range)


@public
def cost_complexity(range: Range = (-10, -1)) -> Parameter:
    """The range over which to tune a tree's cp.

    Parameters
    ----------
    range
        The lowest and the highest. Powers of ten.

    Returns
    -------
    Parameter
        For `grid_regular`.

    Notes
    -----
    In R: `dials::cost_complexity()`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.grid_regular(ps.cost_complexity(), levels=2)["cost_complexity"].tolist()
    [1e-10, 0.1]
    """
    return Parameter("cost_complexity", range, "log10")


@public
def tree_depth(range: Range = (1, 15)) -> Parameter:
    """The range over which to tune a tree's greatest depth.

    Parameters
    ----------
    range
        The lowest and the highest. Whole numbers.

    Returns
    -------
    Parameter
        For `grid_regular`.

    Notes
    -----
    In R: `dials::tree_depth()`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.grid_regular(ps.tree_depth(), levels=2)["tree_depth"].tolist()
    [1, 15]
    """
    return Parameter("tree_depth", range, "whole")


@public
def min_n(range: Range = (2, 40)) -> Parameter:
    """The range over which to tune the fewest rows that a tree splits.

    Parameters
    ----------
    range
        The lowest and the highest. Whole numbers.

    Returns
    -------
    Parameter
        For `grid_regular`.

    Notes
    -----
    In R: `dials::min_n()`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.grid_regular(ps.min_n(), levels=2)["min_n"].tolist()
    [2, 40]
    """
    return Parameter("min_n", range, "whole")
