"""The arguments of `rpart`, checked."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from pystats.base.arguments import public
from pystats.base.hints import choice
from pystats.errors import ArgumentError
from pystats.model.classes import checked_prior
from pystats.model.request import PlainSettings
from pystats.rng.arguments import number, numbers, whole_number

_MOST_DEPTH = 30


@dataclass(frozen=True)
class Control:
    minsplit: int = 20
    minbucket: int = 7
    cp: float = 0.01
    maxcompete: int = 4
    maxsurrogate: int = 5
    usesurrogate: int = 2
    maxdepth: int = _MOST_DEPTH


@dataclass(frozen=True, eq=False)
class TreeSettings(PlainSettings):
    pruned: float | None = None

    @property
    def control(self) -> Control:
        given = self.arguments()
        if "minsplit" in given or "minbucket" in given:
            given.setdefault("minsplit", 3 * given.get("minbucket", 0))
            given.setdefault("minbucket", round(given["minsplit"] / 3))
        return Control(**{each.name: given[each.name] for each in fields(Control) if each.name in given})

    def for_referee(self) -> tuple[dict[str, str], dict[str, Any]]:
        codes = {name: code for name, code in self._codes().items() if name != "xval"}
        # The cp may be one from our table, which R's own can exceed in the last digit.
        return codes | ({} if self.pruned is None else {"pruned": repr(self.pruned * (1 + 1e-10))}), {}


@public
def rpart_control(
    minsplit: int | None = None,
    minbucket: int | None = None,
    cp: float | None = None,
    maxcompete: int | None = None,
    maxsurrogate: int | None = None,
    usesurrogate: int | None = None,
    xval: Any = None,
    maxdepth: int | None = None,
) -> dict[str, Any]:
    """The settings that limit a tree's growth.

    Parameters
    ----------
    minsplit
        The fewest rows in a node that may be split: 20, or three times `minbucket`.
    minbucket
        The fewest rows in a leaf: a third of `minsplit`.
    cp
        A split must lower the error by this share of the root's: 0.01.
    maxcompete, maxsurrogate
        How many runners-up (4) and surrogates (5) each node keeps.
    usesurrogate
        For a missing value: 0 stops the row, 1 tries the surrogates, and 2 (the default) then follows the
        majority.
    xval
        The number of folds: 10, or 0 for none. Or each row's fold.
    maxdepth
        The greatest depth, up to 30.

    Returns
    -------
    dict
        Those that were given, checked.

    Notes
    -----
    In R: `rpart.control(cp = 0.001)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.rpart_control(cp=0.001, minsplit=10)
    {'cp': 0.001, 'minsplit': 10}
    """
    limits = {"usesurrogate": (0, 2), "maxdepth": (1, _MOST_DEPTH)}
    counts = {
        "minsplit": minsplit,
        "minbucket": minbucket,
        "maxcompete": maxcompete,
        "maxsurrogate": maxsurrogate,
        "usesurrogate": usesurrogate,
        "maxdepth": maxdepth,
    }
    checked: dict[str, Any] = {} if cp is None else {"cp": number("cp", cp)}
    checked |= {
        name: whole_number(name, value, *limits.get(name, ()))
        for name, value in counts.items()
        if value is not None
    }
    if xval is not None:
        checked["xval"] = numbers("xval", xval).tolist() if np.ndim(xval) else whole_number("xval", xval)
    return checked


@public
def _parms(prior: Any = None, loss: Any = None, split: Any = None) -> dict[str, Any]:
    checked = {
        "prior": checked_prior(prior),
        "split": split and choice("split", split, ("gini", "information")),
    }
    if loss is not None:
        rows = (
            [numbers("Each row of loss", row) for row in np.asarray(loss, dtype=object)]
            if np.iterable(loss)
            else []
        )
        if not rows or any(len(row) != len(rows) for row in rows):
            raise ArgumentError(
                "loss must be a square matrix: a row for each true class, a column for each predicted one."
            )
        matrix = np.array(rows)
        if (
            matrix.diagonal().any()
            or not (np.isfinite(matrix) & (matrix >= 0)).all()
            or not matrix.sum(axis=1).all()
        ):
            raise ArgumentError(
                "loss must have zeros on its diagonal, no negative number, and no row of zeros."
            )
        checked["loss"] = matrix.tolist()
    return {name: value for name, value in checked.items() if value is not None}


def tree_settings(
    method: Any = None, parms: Any = None, control: Any = None, pruned: Any = None, **controls: Any
) -> TreeSettings:
    for name, value in (("parms", parms), ("control", control)):
        if not isinstance(value, Mapping | None):
            raise ArgumentError(f"{name} must be a dict, not {type(value).__name__}.")
    chosen = rpart_control(
        **{**(control or {}), **{name: value for name, value in controls.items() if value is not None}}
    )
    own = {
        "method": method and choice("method", method, ("anova", "class")),
        "parms": _parms(**parms or {}) or None,
    }
    return TreeSettings(own | chosen, None if pruned is None else number("cp", pruned))
