"""car's `linearHypothesis`."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.hints import choice, listing, nearest
from pystats.base.inputs import Values
from pystats.base.numbers import format_number
from pystats.errors import ArgumentError
from pystats.model.covariance import Covariance, with_covariance
from pystats.model.model import Fitted
from pystats.models.linear.fit import as_fit
from pystats.models.linear.inference.summary import wald_statistic
from pystats.printing.frames import headed
from pystats.printing.grids import printable
from pystats.rng.arguments import numbers
from pystats.stats.tails import chi_squared_tail, f_tail

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


@public
def linear_hypothesis(
    fit: Fitted,
    hypothesis_matrix: str | Sequence[str] | Values,
    rhs: Values | None = None,
    test: str | None = None,
    vcov: Covariance = None,
) -> pd.DataFrame:
    """Test equations among the coefficients, all at once.

    Parameters
    ----------
    fit
        A model from `glm` or `lm`.
    hypothesis_matrix
        An equation such as "a - 2 * b = 1", or a list of them. A name alone is tested against 0. Or a matrix,
        with a column for each coefficient.
    rhs
        For a matrix, what each of its rows should give. By default 0.
    test
        "F" or "Chisq". The default is F for an `lm`.
    vcov
        Another covariance, as for `coeftest`.

    Returns
    -------
    DataFrame
        A row for the restricted model, and one for the model itself.

    Notes
    -----
    In R: `car::linearHypothesis(fit, "a = b")`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.lm("mpg ~ wt + am + vs", ps.data("mtcars"))
    >>> ps.linear_hypothesis(fit, "am = vs")["Pr(>F)"].round(3).tolist()
    [nan, 0.188]
    """
    model = as_fit(with_covariance(fit, vcov), "linear_hypothesis")
    test, names = (
        choice("test", test or ("F" if model.is_lm else "Chisq"), ("F", "Chisq")),
        model.design.names,
    )
    if len(aliased := model.coefficients.index[~model.solution.estimable]):
        raise ArgumentError(
            f"There are aliased coefficients in the model: {listing(aliased)}. Leave them out."
        )
    matrix, targets = _equations(hypothesis_matrix, rhs, names)
    if np.linalg.matrix_rank(matrix) < (df := len(matrix)):
        raise ArgumentError(
            "One hypothesis is empty, or follows from the others or contradicts them. Leave it out."
        )
    statistic, left = wald_statistic(model, matrix, targets), model.df_residual
    columns: dict[str, Any] = {"Res.Df": [left + df, left], "Df": [np.nan, df]}
    if model.is_lm and vcov is None:
        rise = statistic * model.dispersion
        squares = {
            "RSS": [model.deviance + rise, model.deviance],
            "Df": columns.pop("Df"),
            "Sum of Sq": [np.nan, rise],
        }
        columns |= squares
    statistic /= df if test == "F" else 1
    p = f_tail(statistic, df, left) if test == "F" else chi_squared_tail(statistic, df)
    columns |= {test: [np.nan, statistic], f"Pr(>{test})": [np.nan, float(p)]}
    stated = "".join(f"{_as_text(row, target, names)}\n" for row, target in zip(matrix, targets, strict=True))
    note = "" if vcov is None else "Note: Coefficient covariance matrix supplied.\n\n"
    heading = f"\nLinear hypothesis test:\n{stated}\nModel 1: restricted model\n"
    heading += f"Model 2: {model.formula_lines}\n\n{note}"
    return headed(pd.DataFrame(columns, index=[1, 2]), heading)


def _equations(given: Any, rhs: Any, names: list[str]) -> tuple[Floats, Floats]:
    texts = np.ravel(np.array(given, dtype=object)).tolist()
    if texts and all(isinstance(text, str) for text in texts):
        rows = np.array([_parsed(text, names) for text in texts])
        if rhs is not None and any("=" in text for text in texts):
            raise ArgumentError("The hypotheses already have a right-hand side. Leave rhs out.")
        matrix, targets = rows[:, :-1], 0 - rows[:, -1]
    else:
        if np.ndim(given) not in (1, 2) or np.shape(given)[-1] != len(names):
            raise ArgumentError(
                f"A hypothesis is text, or a row of {len(names)} numbers: one for each coefficient."
            )
        matrix = numbers("hypothesis_matrix", texts).reshape(-1, len(names))
        targets = np.zeros(len(matrix))
    targets = targets if rhs is None else numbers("rhs", rhs)
    if len(targets) != len(matrix) or not np.isfinite(matrix.sum() + targets.sum()):
        raise ArgumentError(
            f"The hypotheses must be finite numbers, and rhs must have {len(matrix)}: one for each."
        )
    return matrix, targets


def _parsed(text: str, names: list[str]) -> Floats:
    """The left side less the right: a multiple of each coefficient, and last a constant."""
    # A coefficient's name may hold any sign, so the longest name that fits is taken first.
    bare = [name.replace(" ", "") for name in names]
    known = "|".join(map(re.escape, sorted(bare, key=len, reverse=True)))
    piece = re.compile(rf"(=?)([-+]?)(?:({_NUMBER})\*?)??(?:({known})|({_NUMBER}))(?=[-+=]|$)")
    row, rest, side = np.zeros(len(names) + 1), text.replace(" ", ""), 1
    while rest:
        found = piece.match(rest)
        if found is None or (found[1] and side < 0) or (found[3] and found[5]):
            word = re.split("[-+=]", rest.lstrip("-+="))[0]
            hint = nearest(word, names) or f" The coefficients are {listing(names)}."
            raise ArgumentError(
                f"Cannot read the hypothesis {text!r} from {word!r} on. Write it as in 'a - 2 * b = 1'.{hint}"
            )
        side = -1 if found[1] else side
        size = float(found[3] or found[5] or 1) * (-1 if found[2] == "-" else 1)
        row[bare.index(found[4]) if found[4] else -1] += side * size
        rest = rest[found.end() :]
    return row


def _as_text(row: Floats, target: float, names: list[str]) -> str:
    """With R's own uneven spaces."""
    parts = []
    for size, name in zip(row, names, strict=True):
        if size:
            multiple = "" if abs(size) == 1 else f"{format_number(abs(size), 15)} "
            parts.append(f"{' - ' if size < 0 else '  + '}{multiple}{name}")
    right = f"{'- ' if target < 0 else ''}{format_number(abs(target), 15)}"
    return printable(f"{''.join(parts).removeprefix('  + ').strip()} = {right}")
