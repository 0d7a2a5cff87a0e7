"""The result of a test, with R's printout."""

import textwrap
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.hints import choice
from pystats.base.naming import name_of
from pystats.base.numbers import format_number, format_numbers
from pystats.base.printout import Printout
from pystats.errors import ArgumentError
from pystats.printing.frames import NamedNumbers, NumberFrame
from pystats.printing.grids import printable
from pystats.printing.p_values import format_p_values
from pystats.printing.tables import named_numbers

_RELATIONS = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}


@dataclass(frozen=True, eq=False, repr=False)
class TestResult(Printout):
    """What R calls an `htest`."""

    __test__ = False  # Its name would draw pytest's attention.

    method: str
    data_name: str
    p_value: float
    statistics: dict[str, float] = field(default_factory=dict)
    """The statistic, and then its parameters, by R's names."""
    alternative: str | None = None
    null_value: dict[str, float] = field(default_factory=dict)
    estimates: dict[str, float] = field(default_factory=dict)
    conf_int: tuple[float, float] | None = None
    conf_level: float = 0.95
    stderr: float | None = None
    observed: Any = None
    expected: Any = None
    residuals: Any = None
    stdres: Any = None

    @property
    def statistic(self) -> float | None:
        return next(map(float, self.statistics.values()), None)

    @property
    def parameter(self) -> float | None:
        """The degrees of freedom, in most tests."""
        return next(map(float, list(self.statistics.values())[1:]), None)

    @property
    def estimate(self) -> Any:
        """One number, or a Series of several."""
        if len(self.estimates) > 1:
            return NamedNumbers(self.estimates)
        return next(map(float, self.estimates.values()), None)

    def tidy(self, *_: Any) -> pd.DataFrame:
        values = list(self.estimates.values())
        row: dict[str, Any] = {}
        if len(values) == 1 or self.method.endswith("Two Sample t-test") or self.method.startswith("DeLong"):
            row["estimate"] = values[0] - sum(values[1:])
        if len(values) > 1:
            row |= {f"estimate{place}": value for place, value in enumerate(values, 1)}
        row |= {"statistic": self.statistic, "p.value": self.p_value, "parameter": self.parameter}
        row |= dict(zip(["conf.low", "conf.high"], self.conf_int or (), strict=False))
        row |= {"method": self.method.strip(), "alternative": self.alternative}
        return NumberFrame([{name: value for name, value in row.items() if value is not None}])

    glance = tidy

    def __str__(self) -> str:
        figures = [f"{name} = {_figure(value, name)}" for name, value in self.statistics.items()]
        p = format_p_values([self.p_value], 4)[0]
        figures.append(f"p-value {p}" if p.startswith("<") else f"p-value = {p}")
        lines = [
            "",
            *(f"\t{line}" for line in _wrapped(self.method)),
            "",
            f"data:  {printable(self.data_name)}",
        ]
        lines += _wrapped(", ".join(figures))
        if self.alternative and len(self.null_value) == 1:
            ((name, value),) = self.null_value.items()
            claim = f"true {printable(name)} is {_RELATIONS[self.alternative]} {format_number(value)}"
            lines.append(f"alternative hypothesis: {claim}")
        elif self.alternative:
            lines.append(f"alternative hypothesis: {self.alternative}")
            lines += ["null values:", named_numbers(pd.Series(self.null_value))] if self.null_value else []
        if self.conf_int is not None:
            lines.append(f"{format_number(100 * self.conf_level)} percent confidence interval:")
            lines.append(" " + " ".join(format_numbers(self.conf_int)).replace(" NA", "NaN"))
        if self.estimates:
            lines += ["sample estimates:", named_numbers(pd.Series(self.estimates))]
        return "\n".join([*lines, ""])


def _figure(value: float, name: str) -> str:
    if isinstance(value, int):
        return str(value)
    return "NaN" if np.isnan(value) and name != "df" else format_number(value, 5)


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text.strip(), 71, break_on_hyphens=False)


def alternative_of(alternative: Any) -> str:
    spelled = alternative.replace("_", ".").replace("-", ".") if isinstance(alternative, str) else alternative
    return choice("alternative", spelled, _RELATIONS)


def tail_share(conf_level: Any, alternative: str) -> float:
    """The probability beyond each bound that the interval has."""
    if not isinstance(conf_level, float) or not 0 < conf_level < 1:
        raise ArgumentError(f"conf_level must lie between 0 and 1, such as 0.95, not {conf_level!r}.")
    return (1 - conf_level) / (2 if alternative == "two.sided" else 1)


def one_sided(
    low: Any, high: Any, alternative: str, least: float = -np.inf, most: float = np.inf
) -> tuple[float, float]:
    """The interval, open on the side that the alternative leaves free."""
    return float(least if alternative == "less" else low), float(most if alternative == "greater" else high)


def p_of(below: Any, above: Any, alternative: str) -> float:
    """From the probabilities of a result as low, and as high."""
    return float(
        {"less": below, "greater": above}.get(alternative, np.minimum(2 * np.minimum(below, above), 1))
    )


def data_name(value: Any, default: str) -> str:
    """What stands for an argument in the printout: a few numbers, a variable's name, or a column's."""
    if isinstance(value, Real):
        return format_number(float(value), 15)
    if name := name_of(value, "") or (getattr(value, "name", None) if np.ndim(value) == 1 else None):
        return str(name)
    if isinstance(value, list | tuple) and len(value) <= 12 and all(isinstance(each, Real) for each in value):
        return f"c({', '.join(format_number(each, 15) for each in value)})"
    return default
