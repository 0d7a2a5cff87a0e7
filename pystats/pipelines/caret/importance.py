"""caret's `varImp`."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.errors import ArgumentError
from pystats.pipelines.caret.inputs import OUTCOME
from pystats.pipelines.caret.result import Train
from pystats.printing.frames import headed
from pystats.printing.tables import number_matrix
from pystats.rng.arguments import flag
from pystats.scoring.ranking import Ranking

_MOST_SHOWN = 20


def _by_area(table: pd.DataFrame) -> pd.DataFrame:
    """How well each column alone tells a class from another, at best."""
    groups = dict(list(table.drop(columns=OUTCOME).groupby(table[OUTCOME], observed=True)))
    areas = pd.DataFrame(0.0, table.columns[:-1], list(groups))
    for pair in combinations(groups, 2):
        for name in areas.index:
            area = Ranking.of(*(groups[label][name].to_numpy() for label in pair)).auc
            areas.loc[name, list(pair)] = areas.loc[name, list(pair)].clip(lower=max(area, 1 - area))
    return areas if len(groups) > 2 else areas.iloc[:, :1].set_axis(["Importance"], axis=1)


def _by_model(fit: Any, names: list[str]) -> "pd.Series[float]":
    kind = fit.request.kind
    if kind == "rpart":
        splits = [split for node in fit.nodes for split in node.splits]
        return pd.Series(
            np.bincount(
                [split.variable for split in splits], [split.improve for split in splits], len(names)
            ),
            names,
        )
    sizes = np.abs(np.atleast_2d(np.asarray(fit.coefficients, dtype=float))).sum(axis=0)
    return pd.Series(
        (sizes / np.sqrt(np.diag(fit.vcov())) if kind in ("glm", "lm") else sizes)[1:], names
    ).dropna()


@public
def var_imp(x: Train, scale: bool = True) -> pd.DataFrame:
    """How much each predictor matters to the result of `train`.

    Parameters
    ----------
    x
        The result of `train`.
    scale
        Whether to spread the scores from 0 to 100.

    Returns
    -------
    pandas.DataFrame
        The most important first. A score is the size of a test statistic or a coefficient, a tree's gains, or
        else the area under the column's own ROC curve.

    Notes
    -----
    In R: `caret::varImp(x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.train("mpg ~ wt + hp + qsec", ps.data("mtcars"), "lm", tr_control=ps.train_control("none"))
    >>> ps.var_imp(fit).index.tolist()
    ['wt', 'hp', 'qsec']
    """
    if not isinstance(x, Train) or x.fit.request.kind == "r_model":
        raise ArgumentError("var_imp needs the result of train, with one of pystats' own methods.")
    is_filter = x.fit.request.kind in ("lda", "qda", "knn3")
    table = _by_area(x.fit.data) if is_filter else _by_model(x.fit, x.inputs.names).to_frame("Overall")
    if flag("scale", scale):
        table = 100 * (table - table.min(axis=None)) / np.ptp(table.to_numpy())
    table = table.iloc[np.argsort(-table.max(axis=1).to_numpy(), kind="stable")]
    heading = f"{'ROC curve' if is_filter else x.method} variable importance\n\n"
    heading += "  variables are sorted by maximum importance across the classes\n" * (table.shape[1] > 1)
    heading += f"  only {_MOST_SHOWN} most important variables shown (out of {len(table)})\n\n" * (
        len(table) > _MOST_SHOWN
    )
    return headed(table, heading, lambda whole: number_matrix(whole.head(_MOST_SHOWN), 4))
