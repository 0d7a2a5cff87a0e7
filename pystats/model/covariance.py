"""The argument `vcov` of the verbs."""

from collections.abc import Callable
from typing import Any, TypeAlias

import pandas as pd
from numpy.typing import ArrayLike

from pystats.model.model import member

Covariance: TypeAlias = pd.DataFrame | ArrayLike | Callable[..., Any] | str | None
"""A matrix, a function of the fit that gives one, a type such as "HC3", or clusters such as "~ school"."""


def with_covariance(fit: Any, vcov: Covariance) -> Any:
    """The fit, or a copy whose errors and tests come from this covariance."""
    return fit if vcov is None else member(fit, "with_covariance", "vcov=")(vcov)
