"""R's `logLik` object."""

import math
from typing import Self

from pystats.base.numbers import format_number


class LogLik(float):
    """A log-likelihood that knows its degrees of freedom and its count of rows, and prints as R's does."""

    df: float
    nobs: float

    @classmethod
    def of(cls, value: float, df: float, nobs: float) -> Self:
        made = cls(value)
        made.df, made.nobs = df, nobs
        return made

    def aic(self, k: float = 2) -> float:
        return k * self.df - 2 * self

    @property
    def bic(self) -> float:
        return self.aic(math.log(self.nobs))

    def __repr__(self) -> str:
        return f"'log Lik.' {format_number(self)} (df={format_number(self.df)})"
