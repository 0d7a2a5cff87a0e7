"""The parity report, as text, HTML and plain data."""

import math
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import Any

import pandas as pd

import rbridge
from pystats.base.factors import level_label
from pystats.base.printout import Printout
from pystats.errors import ParityError
from pystats.model.model import Model
from pystats.model.request import Request
from pystats.parity.compare.differences import Parting
from pystats.printing.calls import call_code
from pystats.scoring.error_matrix import ErrorMatrix

_WIDTH = 80


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Printout):
    request: Request
    fits: dict[str, Model]
    """By engine. R's is absent where it used other rows or columns."""
    terms: dict[str, list[str]]
    largest_difference: float
    ties: list[Any]
    """The rows predicted within tolerance of the cutoff."""
    tolerance: float
    parting: Parting | None
    noisy: bool
    """Whether the engines differ only as R differs from itself."""
    notes: list[str]
    # These two take as long as a small fit, and a check of a loop shows neither.
    _make_table: Callable[[], pd.DataFrame]
    _make_error_matrices: Callable[[], dict[str, ErrorMatrix]]

    @cached_property
    def table(self) -> pd.DataFrame:
        return self._make_table()

    @cached_property
    def error_matrices(self) -> dict[str, ErrorMatrix]:
        return self._make_error_matrices()

    @property
    def ok(self) -> bool:
        return self.parting is None

    @property
    def verdict(self) -> str:
        if self.parting is None:
            return f"AGREE: the largest difference is {self.largest_difference:.1e} (tolerance {self.tolerance:g})."
        where = f"the engines first differ in the {self.parting.stage}: {self.parting.detail}"
        largest = (
            ""
            if math.isnan(self.largest_difference)
            else f" The largest difference is {self.largest_difference:.1e}"
        )
        tail = f"{largest} (tolerance {self.tolerance:g})." if largest else ""
        return f"{'UNDECIDED' if self.noisy else 'MISMATCH'}: {where}.{tail}"

    @cached_property
    def versions(self) -> dict[str, str]:
        found = {
            "pystats": version("pystats-r"),
            **{name: version(name) for name in ("statsmodels", "numpy")},
        }
        if "r" in self.terms:
            installation = rbridge.installation()
            found |= {"R": installation.r_version, "rpy2": installation.rpy2_version}
        return found

    def assert_ok(self) -> None:
        """Raise `ParityError`, an `AssertionError` that holds the report, unless the engines agree."""
        if not self.ok:
            raise ParityError(f"{self.verdict}\n\n{self}")

    @property
    def _title(self) -> str:
        return call_code(self.request.kind, self.request.r_arguments())

    @property
    def _headings(self) -> list[str]:
        return ["", *("R" if engine == "r" else engine for engine in self.terms), "difference"]

    def _sections(self) -> dict[str, list[tuple[list[str], bool]]]:
        """For each heading, its rows' cells, and whether the row is beyond tolerance."""
        sections: dict[str, list[tuple[list[str], bool]]] = {}
        for (quantity, term), *values, size, _ in self.table.itertuples():
            cells = ["NA" if math.isnan(value) else f"{value:.10g}" for value in values]
            difference = "" if math.isnan(size) else f"{size:.1e}" if size else "0"
            sections.setdefault(quantity, []).append(([term, *cells, difference], size > self.tolerance))
        if matrices := list(self.error_matrices.values()):
            labels = [level_label(label) for label in matrices[0].table.index]
            names = (
                ["tn", "fp", "fn", "tp"]
                if len(labels) == 2
                else [f"{a} as {b}" for a in labels for b in labels]
            )
            counts = zip(*(matrix.table.to_numpy().ravel() for matrix in matrices), strict=True)
            title = f"Error matrix (positive: {labels[1]})" if len(labels) == 2 else "Error matrix"
            sections[title] = [
                ([name, *map(str, row), str(max(row) - min(row))], max(row) - min(row) > len(self.ties))
                for name, row in zip(names, counts, strict=True)
            ]
        return sections

    def _terms_lines(self) -> list[str]:
        texts = {engine: ", ".join(terms) or "none" for engine, terms in self.terms.items()}
        if len(set(texts.values())) == 1:
            return [f"Terms, in each engine: {next(iter(texts.values()))}"]
        return [f"Terms in {engine}: {text}" for engine, text in texts.items()]

    def _versions_line(self) -> str:
        return ", ".join(f"{name} {number}" for name, number in self.versions.items())

    def __str__(self) -> str:
        sections = self._sections()
        rows = [self._headings, *(cells for section in sections.values() for cells, _ in section)]
        widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]

        def line(cells: list[str]) -> str:
            rest = (cell.rjust(width) for cell, width in zip(cells[1:], widths[1:], strict=True))
            return f"  {cells[0]}".ljust(widths[0]) + "".join(rest)

        def wrapped(texts: list[str]) -> list[str]:
            return [
                textwrap.fill(text, _WIDTH, subsequent_indent="  ", break_long_words=False) for text in texts
            ]

        lines = [*wrapped([f"Parity report: {self._title}", *self._terms_lines()]), "", line(self._headings)]
        for title, section in sections.items():
            lines += [
                title,
                *(line(cells) + ("  <-- differs" if beyond else "") for cells, beyond in section),
            ]
        return "\n".join([*lines, "", *wrapped([self._versions_line(), *self.notes, self.verdict])])

    def to_html(self) -> str:
        """The report as a self-contained fragment of HTML."""
        from jinja2 import Environment, PackageLoader

        template = Environment(
            loader=PackageLoader("pystats.parity.compare", ""), autoescape=True
        ).get_template("report.jinja")
        return template.render(
            report=self,
            title=self._title,
            terms=self._terms_lines(),
            headings=self._headings,
            sections=self._sections(),
            versions=self._versions_line(),
        )

    def _repr_html_(self) -> str:
        return self.to_html()

    def to_dict(self) -> dict[str, Any]:
        """The report as data that JSON can hold; a number that is not finite is None."""

        def plain(value: Any) -> Any:
            return None if isinstance(value, float) and not math.isfinite(value) else value

        rows = self.table.reset_index().to_dict("records")
        return {
            "ok": self.ok,
            "verdict": self.verdict,
            "parts_at": self.parting and self.parting.stage,
            "largest_difference": plain(self.largest_difference),
            "tolerance": self.tolerance,
            "notes": self.notes,
            "versions": self.versions,
            "table": [{name: plain(value) for name, value in row.items()} for row in rows],
        }
