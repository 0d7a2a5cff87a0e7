"""parsnip's models and their engines, as data."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Engine:
    kind: str
    r_function: str
    arguments: dict[str, Any] = field(default_factory=dict)
    """For our fit."""
    r_arguments: dict[str, str] = field(default_factory=lambda: {"data": "data"})
    """Those after the formula in the call that parsnip prints."""


@dataclass(frozen=True)
class ModelType:
    title: str
    mode: str
    engines: dict[str, Engine]
    """By parsnip's names, the default first."""
    last_wins_tie: bool = False


def _glm(family: str) -> Engine:
    return Engine("glm", "stats::glm", {"family": family}, {"family": f"stats::{family}", "data": "data"})


MODEL_TYPES = {
    "logistic_reg": ModelType("Logistic Regression", "classification", {"glm": _glm("binomial")}, True),
    "linear_reg": ModelType(
        "Linear Regression", "regression", {"lm": Engine("lm", "stats::lm"), "glm": _glm("gaussian")}
    ),
    "multinom_reg": ModelType(
        "Multinomial Regression",
        "classification",
        {"nnet": Engine("multinom", "nnet::multinom", r_arguments={"data": "data", "trace": "FALSE"})},
    ),
}
