"""What a kind of model declares about itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from pystats.base.arrays import Ints
from pystats.formula.design import Design
from pystats.formula.frame import ModelFrame, model_frame
from pystats.formula.terms import terms_of
from pystats.model.arguments import check_formula
from pystats.model.model import Model
from pystats.model.request import Request, Settings

FromR = Mapping[str, Any]


@dataclass(frozen=True)
class Referee:
    """The R function that a kind is proved against."""

    function: str
    source: Path
    """R code that defines `describe_<kind>` and `predict_<kind>`, and `fit_<kind>` if the function takes no formula."""
    figures: tuple[str, ...] = ()
    """The model's attributes that `compare` checks, beside its coefficients and their errors."""
    tolerance: float = 1e-7
    stops_early: bool = False
    """Whether R's own solver stops short of the optimum, so that R is run further than a script runs it."""
    script_tolerance: float = 1e-7
    """How near the optimum R gets with its default settings."""

    @property
    def watcher(self) -> Path:
        """R code that tells `pystats check` how to record this kind."""
        return self.source.with_name("watch.R")


def frame_of(request: Request) -> ModelFrame:
    terms = terms_of(check_formula(request.formula), request.data.columns)
    return model_frame(terms, request.data, request.options)


def recorded_settings(record: FromR) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        return (
            {name: plain(each) for name, each in value.items()}
            if isinstance(value, Mapping)
            else np.asarray(value).tolist()
        )

    return dict(plain(record.get("settings") or {}))


@dataclass(frozen=True)
class Kind:
    settings: Callable[..., Settings]
    """Checks the kind's own arguments."""
    fit: Callable[[Request, ModelFrame, FromR | None], Model]
    """On the `r` engine it also gets what the referee found."""
    engines: tuple[str, ...]
    referee: Referee | None = None
    encoding: Literal["matrix", "raw"] = "matrix"
    """Whether the kind fits our model matrix, or takes the table's columns as they are."""
    frame: Callable[[Request], ModelFrame] = frame_of
    na_action: str = "omit"
    """Its default."""
    folds: Callable[[Request, ModelFrame], Ints | None] | None = None
    """Draws the folds of a kind that cross-validates itself, so that every engine gets the same."""
    fit_partitions: Callable[[Request], Model] | None = None
    """For a Dask frame."""
    from_rds: Callable[[FromR], Model] | None = None
    from_json: Callable[[Request, Design, str, Any, Mapping[str, Any]], Model] | None = None
    """From a request with no settings, the design, the engine, the classes and the model's `stored_numbers`."""
    recorded_arguments: Callable[[FromR], dict[str, Any]] = recorded_settings
    """The kind's own arguments in a fit that `pystats check` recorded. The `repr` of each is Python code."""
