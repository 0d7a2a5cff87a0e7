"""What a script did, step by step, in a form that is the same for both languages.

No field depends on names or on the order of rows and columns, and none holds a row of the table.
"""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, ClassVar


@dataclass(frozen=True, kw_only=True)
class Step:
    line: str
    """Such as "12", or in a notebook "2 of cell 5"."""
    title: str
    kind: ClassVar[str]


@dataclass(frozen=True, kw_only=True)
class Unchecked(Step):
    reason: str
    kind = "unchecked"


@dataclass(frozen=True, kw_only=True)
class Fit(Step):
    family: str
    link: str
    rows: int
    values: list[float]
    """A sketch of the fitted values."""
    tolerance: float
    """How close to the optimum its library is expected to stop."""
    method: str = ""
    """Empty for maximum likelihood and least squares. Otherwise such as "lda", or "knn, k = 5"."""
    omitted: int = 0
    penalty: str = ""
    converged: bool = True
    weighted: bool = False
    has_offset: bool = False
    rows_known: bool = True
    """False where the model was given without its training rows."""
    hints: dict[str, str] = field(default_factory=dict)
    """The script's latest "seed", "split" and "drop" of incomplete rows."""

    rank: int = 0
    has_intercept: bool = True
    leverage: float = 0.0
    """The sum of squared leverages. It is the same for any coding or scaling of the same terms on the same rows."""
    explained: float = 0.0
    """The R squared of least squares. It also depends on the response."""
    mean: float = 0.0
    spread: float = 0.0
    columns: list[dict[str, Any]] = field(default_factory=list)
    """Each column's `name`, a measure `rho` of how its ranks go with the response, and the `counts` of its values."""
    kind = "fit"

    @property
    def outcome(self) -> str:
        return {"binomial": "two classes", "multinomial": "several classes"}.get(self.family, "numbers")


@dataclass(frozen=True, kw_only=True)
class Prediction(Step):
    fit: int | None
    """The place of its model among the steps."""
    rows: int
    missing: int
    values: list[float]
    """A sketch of the predictions on the response's scale, whatever scale the script asked for."""
    scale: str
    """What it asked for: "response", "link" or "class"."""
    trained_on: float
    """The share of its rows that the model was fitted to, or 0 if chance could explain them."""
    kind = "prediction"


@dataclass(frozen=True, kw_only=True)
class Table(Step):
    cells: list[list[Any]]
    """A row label, a column label and a count, for each count that is not zero."""
    source: int | None = None
    """The prediction, or the fit, from which the columns' classes were made."""
    classes: list[str] = field(default_factory=list)
    cut: list[float] = field(default_factory=list)
    """The probabilities on either side of the cutoff."""
    reversed: bool = False
    """Whether the second class went to the low probabilities."""
    near: list[float] = field(default_factory=list)
    """The probabilities nearest the cutoff; with several classes, the narrowest wins."""
    scales: list[str] = field(default_factory=list)
    """The scales on which the script asked for those predictions."""
    kind = "table"

    @cached_property
    def counts(self) -> list[int]:
        return sorted(count for *_, count in self.cells)

    @property
    def total(self) -> int:
        return sum(self.counts)


@dataclass(frozen=True, kw_only=True)
class Figure(Step):
    name: str
    """ "area" under the ROC curve, or "cv" for the error of cross-validation."""
    value: float
    source: int | None = None
    from_classes: bool = False
    tolerance: float = 0.0
    """Above zero where it comes from fits that stop early."""
    hints: dict[str, str] = field(default_factory=dict)
    kind = "figure"


@dataclass
class Recording:
    steps: list[Step] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Why some of the script did not run."""
    notes: list[str] = field(default_factory=list)


_TYPES = {each.kind: each for each in (Unchecked, Fit, Prediction, Table, Figure)}


def as_json(step: Step) -> dict[str, Any]:
    return {"kind": step.kind, **asdict(step)}


def from_json(stored: dict[str, Any]) -> Step:
    step: Step = _TYPES[stored["kind"]](**{name: value for name, value in stored.items() if name != "kind"})
    return step
