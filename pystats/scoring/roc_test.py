"""pROC's `roc.test`, by the method of DeLong, DeLong and Clarke-Pearson (1988)."""

import numpy as np
from scipy.special import ndtr, ndtri, stdtr

from pystats.base.arguments import public
from pystats.base.arrays import Bools, Floats
from pystats.base.hints import choice
from pystats.base.naming import name_of
from pystats.errors import ArgumentError, DataError, warn
from pystats.scoring.roc import Roc
from pystats.stats.tests.result import TestResult, alternative_of, p_of, tail_share


@public
def roc_test(
    roc1: Roc,
    roc2: Roc,
    method: str | None = None,
    *,
    alternative: str = "two.sided",
    paired: bool | None = None,
    conf_level: float = 0.95,
) -> TestResult:
    """DeLong's test of whether two ROC curves have the same area.

    Parameters
    ----------
    roc1, roc2
        Results of `roc`.
    method
        Only "delong".
    alternative
        "two.sided", "less" or "greater".
    paired
        Whether the curves are of the same rows. By default they are if their classes agree row by row.
    conf_level
        The level of the interval for a paired difference.

    Returns
    -------
    TestResult
        With `statistic`, `p_value` and the two areas as `estimate`.

    Notes
    -----
    In R: `pROC::roc.test(roc1, roc2)`.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> round(ps.roc_test(ps.roc(cars["am"], cars["mpg"]), ps.roc(cars["am"], cars["drat"])).p_value, 4)
    0.3181
    """
    if not (isinstance(roc1, Roc) and isinstance(roc2, Roc)):
        raise ArgumentError("roc_test takes two curves, as in roc_test(roc(y, p1), roc(y, p2)).")
    choice("method", method or "delong", ["delong"])
    if roc1.direction != roc2.direction and method is None:
        raise ArgumentError(
            'The curves have different directions, for which R would bootstrap. Pass method="delong".'
        )
    alternative, first, second = alternative_of(alternative), roc1._rows[0], roc2._rows[0]
    both = (first >= 0) & (second >= 0) if len(first) == len(second) else None
    could_pair = both is not None and both.any() and np.array_equal(first[both], second[both])
    if paired and not could_pair:
        raise ArgumentError("The curves are not of the same rows and classes, so they cannot be paired.")
    if could_pair and paired is False:
        warn("The ROC curves seem to be paired. Consider performing a paired roc_test.")
    if both is not None and could_pair and paired is not False:
        ours, theirs = _places(roc1, both), _places(roc2, both)
        variances = [_variance([one - other for one, other in zip(ours, theirs, strict=True)])]
    else:
        ours, theirs = _places(roc1, first >= 0), _places(roc2, second >= 0)
        variances = [_variance(ours), _variance(theirs)]
    areas = {"AUC of roc1": float(ours[0].mean()), "AUC of roc2": float(theirs[0].mean())}
    gap, error = areas["AUC of roc1"] - areas["AUC of roc2"], np.sqrt(sum(variances))
    score = float(gap / error) if error else float(np.sign(gap) * np.inf) if gap else 0.0
    interval = None
    if len(variances) == 1:
        half = -ndtri(tail_share(conf_level, "two.sided")) * error
        figures, tails, interval = {"Z": score}, ndtr([score, -score]), (float(gap - half), float(gap + half))
    else:
        sizes = [sum(map(len, places)) for places in (ours, theirs)]
        df = float(
            error**4 / sum(variance**2 / (size - 1) for variance, size in zip(variances, sizes, strict=True))
        )
        figures, tails = {"D": score, "df": df}, stdtr(df, [score, -score])
    return TestResult(
        f"DeLong's test for two {'correlated ' if interval else ''}ROC curves",
        f"{name_of(roc1, 'roc1')} and {name_of(roc2, 'roc2')}",
        p_of(tails[0], tails[1], alternative),
        figures,
        alternative,
        {"difference in AUC": 0},
        areas,
        interval,
        conf_level,
    )


def _places(curve: Roc, rows: Bools) -> list[Floats]:
    """For each case, the share of controls below it; and for each control, the share of cases above it."""
    classes, scores = curve._rows
    cases, controls = (curve._sign * scores[rows & (classes == code)] for code in (1, 0))
    if min(len(cases), len(controls)) < 2:
        raise DataError("The test needs two or more rows of each class.")
    return [_share_below(cases, controls), 1 - _share_below(controls, cases)]


def _share_below(values: Floats, others: Floats) -> Floats:
    order, ordered, shares = values.argsort(), np.sort(others), np.empty(len(values))
    shares[order] = ordered.searchsorted(values[order]) + ordered.searchsorted(values[order], "right")
    return shares / (2 * len(others))


def _variance(places: list[Floats]) -> float:
    return float(sum(each.var(ddof=1) / len(each) for each in places))
