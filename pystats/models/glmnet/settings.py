"""The arguments of `glmnet` and `cv_glmnet`, checked."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pystats.base.arguments import public
from pystats.base.hints import choice
from pystats.errors import ArgumentError
from pystats.model.request import PlainSettings
from pystats.models.glmnet.likelihood import LINKS
from pystats.models.glmnet.path import Penalty
from pystats.models.glmnet.validation import MEASURES
from pystats.rng.arguments import flag, number, numbers, whole_number

_MOST_PENALTIES = 10_000


@dataclass(frozen=True, eq=False)
class PathSettings(PlainSettings):
    validation: dict[str, Any]

    def arguments(self) -> dict[str, Any]:
        return super().arguments() | self.validation

    def for_referee(self) -> tuple[dict[str, str], dict[str, Any]]:
        return {name: code for name, code in self._codes().items() if name not in ("nfolds", "foldid")}, {}

    @property
    def penalty(self) -> Penalty:
        given = self.arguments()
        return Penalty(
            given.get("alpha", 1),
            given.get("lambda_"),
            given.get("nlambda", 100),
            given.get("lambda_min_ratio"),
            given.get("standardize", True),
        )


@public
def path_settings(
    family: Any = "gaussian",
    alpha: Any = 1,
    lambda_: Any = None,
    nlambda: Any = 100,
    lambda_min_ratio: Any = None,
    standardize: Any = True,
) -> PathSettings:
    if not 0 <= number("alpha", alpha) <= 1:
        raise ArgumentError(f"alpha must lie between 0 (ridge) and 1 (the lasso), not {alpha}.")
    if lambda_min_ratio is not None and not 0 < number("lambda_min_ratio", lambda_min_ratio) < 1:
        raise ArgumentError(f"lambda_min_ratio must lie between 0 and 1, not {lambda_min_ratio}.")
    penalties = None if lambda_ is None else numbers("lambda_", lambda_)
    if penalties is not None and (
        len(penalties) > _MOST_PENALTIES or not (np.isfinite(penalties) & (penalties >= 0)).all()
    ):
        raise ArgumentError(f"lambda_ must be at most {_MOST_PENALTIES:,} penalties, each zero or more.")
    given = {
        "family": choice("family", family, LINKS),
        "alpha": float(alpha),
        "lambda_": None if penalties is None else penalties.tolist(),
        "nlambda": whole_number("nlambda", nlambda, 3, _MOST_PENALTIES),
        "lambda_min_ratio": lambda_min_ratio and float(lambda_min_ratio),
        "standardize": flag("standardize", standardize),
    }
    usual = {"family": "gaussian", "alpha": 1, "nlambda": 100, "standardize": True}
    return PathSettings(
        {name: None if value == usual.get(name) else value for name, value in given.items()}, {}
    )


def validation_settings(
    type_measure: Any = "default", nfolds: Any = 10, foldid: Any = None, **others: Any
) -> PathSettings:
    given = path_settings(**others).given
    if given["lambda_"] is not None and len(given["lambda_"]) < 2:
        raise ArgumentError("cv_glmnet needs more than one value of lambda_ to choose from.")
    own = {
        "type_measure": choice(
            "type_measure", type_measure, ("default", *MEASURES[given["family"] or "gaussian"])
        ),
        "nfolds": whole_number("nfolds", nfolds, 3),
        "foldid": None if foldid is None else numbers("foldid", foldid).tolist(),
    }
    return PathSettings(
        given, {name: value for name, value in own.items() if value not in ("default", 10, None)}
    )
