"""How each R package spells its predictions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

Attempts = tuple[Mapping[str, Any], ...]
"""Arguments for R's `predict`. The first that gives the right sort of answer is used."""


def _types(*names: str) -> Attempts:
    return tuple({"type": name} for name in names)


@dataclass(frozen=True)
class Spelling:
    numbers: Attempts = ({"type": "response"},)
    probabilities: Attempts = ({"type": "response"},)
    classes: Attempts = ()
    """Empty where the class is the likeliest."""
    probabilities_need: str = ""
    """An argument that the fit must have had, as true."""
    takes_missing: bool = False
    """Whether a row with a missing predictor may get a prediction."""
    keeps_bases: bool = True
    """Whether `poly`, `scale` and splines do on new rows what they did in training."""
    dots: tuple[str, ...] | None = ()
    """Arguments that the function passes on, beyond those of its methods and its control. None allows any."""
    plot: str = "plot(model, ...)"


_AS_GLM = Spelling()
_GAM = replace(_AS_GLM, dots=("start", "etastart", "mustart"))

SPELLINGS = {
    "randomForest::randomForest": Spelling(probabilities=_types("prob"), classes=_types("response")),
    "e1071::svm": Spelling(
        ({},), ({"probability": True},), ({},), "probability", plot="plot(model, data, ...)"
    ),
    "tree::tree": Spelling(
        _types("vector"),
        _types("vector"),
        _types("class"),
        takes_missing=True,
        plot="{ plot(model, ...); text(model, pretty = 0, xpd = NA) }",
    ),
    "gbm::gbm": Spelling(takes_missing=True, keeps_bases=False),
    "mgcv::gam": _GAM,
    "mgcv::bam": _GAM,
    "stats::loess": Spelling(({},)),
    "MASS::glm.nb": replace(_AS_GLM, dots=("epsilon", "maxit", "trace")),
    "lme4::glmer": _AS_GLM,
    "lme4::lmer": _AS_GLM,
}

UNLISTED = Spelling(
    (*_types("response"), {}),
    (*_types("prob", "probs", "raw", "response"), {}),
    (*_types("class"), {}),
    takes_missing=True,
    dots=None,
)
