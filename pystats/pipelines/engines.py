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
    main_arguments: dict[str, str] = field(default_factory=dict)
    """Our fit's name for each of parsnip's. "s" is chosen after the fit, from a whole path."""


@dataclass(frozen=True)
class ModelType:
    title: str
    modes: tuple[str, ...]
    engines: dict[str, Engine]
    """By parsnip's names, the default first."""
    last_wins_tie: bool = False


def _glm(family: str) -> Engine:
    return Engine("glm", "stats::glm", {"family": family}, {"family": f"stats::{family}", "data": "data"})


def _glmnet(family: str) -> Engine:
    return Engine(
        "glmnet", "glmnet::glmnet", {"family": family}, main_arguments={"penalty": "s", "mixture": "alpha"}
    )


_TREE = Engine(
    "rpart",
    "rpart::rpart",
    main_arguments={"cost_complexity": "cp", "tree_depth": "maxdepth", "min_n": "minsplit"},
)
MODEL_TYPES = {
    "decision_tree": ModelType("Decision Tree", ("classification", "regression"), {"rpart": _TREE}),
    "discrim_linear": ModelType(
        "Linear Discriminant", ("classification",), {"MASS": Engine("lda", "MASS::lda")}
    ),
    "discrim_quad": ModelType(
        "Quadratic Discriminant", ("classification",), {"MASS": Engine("qda", "MASS::qda")}
    ),
    "logistic_reg": ModelType(
        "Logistic Regression",
        ("classification",),
        {"glm": _glm("binomial"), "glmnet": _glmnet("binomial")},
        True,
    ),
    "linear_reg": ModelType(
        "Linear Regression",
        ("regression",),
        {"lm": Engine("lm", "stats::lm"), "glm": _glm("gaussian"), "glmnet": _glmnet("gaussian")},
    ),
    "multinom_reg": ModelType(
        "Multinomial Regression",
        ("classification",),
        {"nnet": Engine("multinom", "nnet::multinom", r_arguments={"data": "data", "trace": "FALSE"})},
    ),
}
