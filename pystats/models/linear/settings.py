"""The arguments that only `glm` and `lm` take."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.hints import listing
from pystats.errors import ArgumentError
from pystats.model.arguments import checked_maxit, refuse_trace
from pystats.model.request import Settings
from pystats.models.linear.engines.problem import LEAST_SQUARES, Control
from pystats.models.linear.families.family import Family, as_family, gaussian


@dataclass(frozen=True, eq=False)
class GlmSettings(Settings):
    family: Family
    control: Control

    def arguments(self) -> dict[str, Any]:
        return {"family": self.family, "start": self.control.start, **self._limits}

    @property
    def _limits(self) -> dict[str, Any]:
        return {"maxit": self.control.maxit, "epsilon": self.control.epsilon}

    def for_other_terms(self) -> "GlmSettings":
        return replace(self, control=replace(self.control, start=None))

    def in_call(self, shared: dict[str, str]) -> dict[str, str]:
        last = {name: shared.pop(name) for name in ("offset", "contrasts") if name in shared}
        if self.control.start is not None:
            shared["start"] = f"c({', '.join(f'{value:.15g}' for value in self.control.start)})"
        return {"formula": shared["formula"], "family": self.family.r_code()} | shared | last

    def for_referee(self) -> tuple[dict[str, str], dict[str, Any]]:
        start = {} if self.control.start is None else {"start": self.control.start}
        return {"family": self.family.r_code()}, self._limits | start


class LmSettings(Settings):
    family, control = gaussian(), LEAST_SQUARES

    def in_call(self, shared: dict[str, str]) -> dict[str, str]:
        order = ("formula", "data", "subset", "weights", "na.action", "contrasts", "offset")
        return {name: shared[name] for name in order if name in shared}


@public
def lm_settings() -> LmSettings:
    return LmSettings()


@public
def glm_settings(
    family: Any = "gaussian",
    start: Any = None,
    maxit: Any = 25,
    epsilon: Any = 1e-8,
    trace: Any = False,
    control: Any = None,
) -> GlmSettings:
    given = {"maxit": maxit, "epsilon": epsilon, "trace": trace}
    if control is not None and not (isinstance(control, Mapping) and control.keys() <= given.keys()):
        raise ArgumentError(
            f"control must be a dict with some of the keys {listing(given)}, not {control!r}."
        )
    maxit, epsilon, trace = (given | dict(control or {})).values()
    refuse_trace(trace)
    if not isinstance(epsilon, int | float) or not epsilon > 0:
        raise ArgumentError(f"epsilon must be a positive number, not {epsilon!r}.")
    if start is not None:
        start = np.ravel(pd.to_numeric(np.ravel(start), errors="coerce")).astype(float)
        if not np.isfinite(start).all():
            raise ArgumentError("start must hold finite numbers, one for each coefficient.")
    return GlmSettings(as_family(family), Control(checked_maxit(maxit), float(epsilon), start))
