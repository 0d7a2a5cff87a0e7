"""`scale`, `poly`, `ns` and `bs`: functions that learn from the training data.

Each records what it learned as the R arguments that make it repeat itself on new data.
"""

import math
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from pystats.base.arrays import Floats
from pystats.base.summaries import precise_mean
from pystats.errors import warn
from pystats.formula.values import Matrix, Numeric, Value, ValueProblem, common_length, numbers, scalar

if TYPE_CHECKING:
    from scipy.interpolate import BSpline

_MOST_COLUMNS = 1_000


def _count(value: Value | float, argument: str, least: int = 1) -> int:
    count = int(scalar(value, argument))
    if not least <= count <= _MOST_COLUMNS:
        raise ValueProblem(f"{argument} must be from {least} to {_MOST_COLUMNS:,}")
    return count


def _numbered(columns: Floats, **learned: object) -> Matrix:
    return Matrix(
        np.ascontiguousarray(columns), tuple(str(place + 1) for place in range(len(columns))), learned
    )


def _is_switch(value: Value | float) -> bool:
    return isinstance(value, bool) or (isinstance(value, Numeric) and value.kind == "logical")


def scale(x: Value, center: Value | float = True, scale: Value | float = True) -> Matrix:
    values = numbers(x)
    known = values[~np.isnan(values)]
    shift, spread = scalar(center, "center"), scalar(scale, "scale")
    if _is_switch(center):
        shift = precise_mean(known) if shift else 0.0
    if _is_switch(scale):
        spread = math.sqrt(((known - shift) ** 2).sum() / max(len(known) - 1, 1)) if spread else 1.0
    return Matrix(((values - shift) / spread)[None], ("",), {"center": float(shift), "scale": float(spread)})


def orthogonal_recurrence(values: Floats, degree: int) -> tuple[Floats, Floats]:
    """The centres and squared norms that define the polynomials orthogonal over these points."""
    middle = values.mean()
    centred = values - middle
    centres, norms = np.empty(degree), np.ones(degree + 2)
    basis = np.empty((degree + 1, len(values)))
    basis[0], norms[1] = 1 / math.sqrt(len(values)), len(values)
    for order in range(degree):
        raised = centred * basis[order]
        centres[order] = raised @ basis[order] + middle
        for _ in range(2):  # The second sweep removes what rounding left of the lower orders.
            raised -= (basis[: order + 1] @ raised) @ basis[: order + 1]
        length = np.linalg.norm(raised)
        basis[order + 1], norms[order + 2] = raised / length, norms[order + 1] * length**2
    return centres, norms


def orthogonal_polynomials(values: Floats, centres: Floats, norms: Floats) -> Floats:
    basis = np.zeros((len(centres) + 2, len(values)))
    basis[1] = 1
    for order, centre in enumerate(centres):
        basis[order + 2] = (values - centre) * basis[order + 1] - norms[order + 1] / norms[order] * basis[
            order
        ]
    return basis[2:] / np.sqrt(norms[2:, None])


def _learn_polynomials(values: Floats, degree: int) -> tuple[Floats, Floats]:
    if not np.isfinite(values).all():
        raise ValueProblem("poly allows no missing or infinite values. Drop those rows, or pass raw = TRUE")
    # The head of a long column nearly always settles it without sorting the rest.
    if degree >= len(np.unique(values[:1000])) and degree >= len(np.unique(values)):
        raise ValueProblem(f"the degree must be less than the {len(np.unique(values))} distinct values")
    centres, norms = orthogonal_recurrence(values, degree)
    # R stops where a power adds less than 1e-7 of its own length to the lower powers.
    top_power = np.linalg.norm((values - values.mean()) ** degree)
    if not np.isfinite(norms).all() or math.sqrt(norms[-1]) < 1e-7 * top_power:
        raise ValueProblem(f"degree {degree} is too high for these values to tell the powers apart")
    return centres, norms


def polynomial_arguments(recurrences: Sequence[tuple[Floats, Floats]]) -> dict[str, object]:
    """Each variable's centres and norms, as R's `poly` takes them."""
    coefs = [{"alpha": centres, "norm2": norms} for centres, norms in recurrences]
    return {"coefs": coefs if len(coefs) > 1 else coefs[0]}


def _given_polynomials(coefs: Floats, degree: int, variables: int) -> list[tuple[Floats, Floats]]:
    if len(coefs) != variables * (2 * degree + 2) or (coefs[degree :: 2 * degree + 2] != 1).any():
        raise ValueProblem("coefs must be list(alpha = , norm2 = ), as poly learned them for this degree")
    return [(each[:degree], each[degree:]) for each in coefs.reshape(variables, -1)]


def poly(
    x: Value,
    *others: Value,
    degree: Value | float = 1,
    raw: Value | float = False,
    coefs: Value | None = None,
) -> Matrix:
    # On one new row, a second variable would look like a degree.
    if len(others) == 1 and len(others[0]) == 1 and not isinstance(degree, Numeric):
        degree, others = others[0], ()
    if others and common_length(x, *others) != min(map(len, (x, *others))):
        raise ValueProblem("name the degree, as in poly(x, z, degree = 2)")
    order, columns = _count(degree, "degree"), [numbers(value) for value in (x, *others)]
    if math.comb(order + len(columns), order) > _MOST_COLUMNS + 1 or len(columns) > 6:
        raise ValueProblem(f"it may take at most 6 variables and make at most {_MOST_COLUMNS:,} columns")
    learned: dict[str, object] = {}
    if scalar(raw, "raw"):
        bases = [np.array([column**power for power in range(1, order + 1)]) for column in columns]
    else:
        if coefs is None:
            recurrences = [_learn_polynomials(column, order) for column in columns]
            learned = polynomial_arguments(recurrences)
        else:
            recurrences = _given_polynomials(numbers(coefs), order, len(columns))
        bases = [orthogonal_polynomials(x, *found) for x, found in zip(columns, recurrences, strict=True)]
    if not others:
        return _numbered(bases[0], **learned)
    powers = [mix[::-1] for mix in product(range(order + 1), repeat=len(bases)) if 0 < sum(mix) <= order]
    products = [
        np.prod([basis[power - 1] for basis, power in zip(bases, mix, strict=True) if power], axis=0)
        for mix in powers
    ]
    return Matrix(np.array(products), tuple(".".join(map(str, mix)) for mix in powers), learned)


def _knots(
    values: Floats, count: int | None, knots: Value | None, boundary: Value | None
) -> tuple[Floats, Floats]:
    """The interior and the boundary knots: those given, or quantiles and the range."""
    known = values[~np.isnan(values)]
    if not np.isfinite(known).all() or (boundary is None and not len(known)):
        raise ValueProblem("it needs finite values")
    ends = np.array([known.min(), known.max()]) if boundary is None else np.sort(numbers(boundary))
    if len(ends) != 2 or not -np.inf < ends[0] < ends[1] < np.inf:
        raise ValueProblem("it needs two different boundary knots, so the values must vary")
    if knots is not None or count is None:
        inner = np.empty(0) if knots is None else np.sort(numbers(knots))
        if len(inner) > _MOST_COLUMNS or not np.isfinite(inner).all():
            raise ValueProblem(f"its knots must be at most {_MOST_COLUMNS:,} finite numbers")
        return inner, ends
    if count < 0:
        warn(f"df was too small for this spline; it was raised by {-count}.")
    inside = known[(known >= ends[0]) & (known <= ends[1])]
    if not len(inside):
        raise ValueProblem("no value lies between its boundary knots")
    return _off_the_boundary(np.quantile(inside, np.linspace(0, 1, max(count, 0) + 2)[1:-1]), ends), ends


def _off_the_boundary(inner: Floats, ends: Floats) -> Floats:
    """R moves a knot that ties with the boundary an eighth of the way to the nearest other knot."""
    for end in ends:
        tied = inner == end
        if tied.any() and not tied.all():
            nearest = inner[~tied][np.argmin(np.abs(inner[~tied] - end))]
            inner = np.where(tied, end + (nearest - end) / 8, inner)
            warn("A spline's interior knots tied with a boundary knot, and were moved inside, as in R.")
    return inner


def _b_splines(inner: Floats, ends: Floats, degree: int) -> "BSpline":
    from scipy.interpolate import BSpline

    knots = np.sort(np.concatenate([np.repeat(ends, degree + 1), inner]))
    return BSpline(knots, np.eye(len(knots) - degree - 1), degree)


def bs(
    x: Value,
    df: Value | None = None,
    knots: Value | None = None,
    degree: Value | float = 3,
    intercept: Value | float = False,
    boundary_knots: Value | None = None,
) -> Matrix:
    values, order, keep_first = (
        numbers(x),
        _count(degree, "degree"),
        int(bool(scalar(intercept, "intercept"))),
    )
    count = None if df is None else _count(df, "df", least=0) - order - keep_first
    inner, ends = _knots(values, count, knots, boundary_knots)
    splines = _b_splines(inner, ends, order)
    basis = splines(values)
    for end, outside, side in ((ends[0], values < ends[0], 1), (ends[1], values > ends[1], -1)):
        if outside.any():
            warn("Some values lie beyond the boundary knots of bs(), where its predictions are unreliable.")
            # R continues the polynomial piece found a quarter of the way to the next knot.
            every = splines.t[order : len(splines.t) - order][::side]
            pivot = 0.75 * end + 0.25 * every[1]
            steps = (values[outside] - pivot)[:, None]
            basis[outside] = sum(
                steps**k * splines(pivot, nu=k) / math.factorial(k) for k in range(order + 1)
            )
    return _numbered(basis.T[1 - keep_first :], knots=inner, boundary_knots=ends)


def ns(
    x: Value,
    df: Value | None = None,
    knots: Value | None = None,
    intercept: Value | float = False,
    boundary_knots: Value | None = None,
) -> Matrix:
    values, keep_first = numbers(x), int(bool(scalar(intercept, "intercept")))
    count = None if df is None else _count(df, "df", least=0) - 1 - keep_first
    inner, ends = _knots(values, count, knots, boundary_knots)
    if knots is None and len(inner) and any((inner == end).all() for end in ends):
        raise ValueProblem("all interior knots match a boundary knot, as most values tie there. Lower df")
    splines = _b_splines(inner, ends, 3)
    clamped = np.clip(values, *ends)
    basis = splines(clamped)
    # A natural spline is straight beyond its boundary knots, and has no curvature at them.
    outside = (values < ends[0]) | (values > ends[1])
    basis[outside] += (values - clamped)[outside, None] * splines(clamped[outside], nu=1)
    curvature = splines(ends, nu=2)[:, 1 - keep_first :]
    straight = np.linalg.qr(curvature.T, mode="complete").Q[:, 2:]
    return _numbered((basis[:, 1 - keep_first :] @ straight).T, knots=inner, boundary_knots=ends)
