"""The verdicts on a script or a port, as text, JSON, HTML and an exit status."""

import textwrap
from collections import Counter
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from jinja2 import Environment, PackageLoader

from pystats.base.printout import Printout
from pystats.errors import ParityError

_WIDTH = 100
_LONGEST_TEXT = 600


class Outcome(StrEnum):
    AGREE = "AGREE"
    MISMATCH = "MISMATCH"
    UNPAIRED = "NO PARTNER"
    UNCHECKED = "NOT CHECKED"
    RECORDED = "RECORDED"


@dataclass(frozen=True)
class Finding:
    """The verdict on one step, or on the turns of a loop."""

    line: str
    kind: str
    title: str
    outcome: Outcome
    detail: str
    port_line: str = ""
    port_title: str = ""
    cause: str = ""
    cure: str = ""
    follows: str | None = None
    """The line of the step whose difference explains this one."""
    count: int = 1
    within: str = ""
    """Such as "inside boot::cv.glm"."""
    notes: tuple[str, ...] = ()

    @property
    def heading(self) -> str:
        place = f"R line {self.line}, port line {self.port_line}" if self.port_line else f"line {self.line}"
        many = (
            f"{self.count:,} fits of {self.title}"
            if self.kind == "fit"
            else f"{self.title}, {self.count:,} times"
        )
        title = self.title if self.count == 1 else many
        return f"{', '.join(filter(None, [place, self.within]))}: {title}" if self.line else title

    @property
    def account(self) -> list[str]:
        cause = f"{self.cause}. " if self.cause else ""
        verdict = f"{self.outcome}: {cause}{self.detail}" if self.detail else str(self.outcome)
        return [verdict, *([f"Cure: {self.cure}"] if self.cure else []), *self.notes]


@dataclass(frozen=True, repr=False)
class CheckReport(Printout):
    """What `check` found. `steps` has a verdict for each step of the R script."""

    steps: list[Finding]
    problems: list[str]
    """Why some of a script did not run."""
    notes: list[str]
    conclusion: str

    @property
    def tally(self) -> Counter[Outcome]:
        return sum((Counter({step.outcome: step.count}) for step in self.steps), Counter())

    @property
    def status(self) -> int:
        """0 if all agree, 1 if any differs, and otherwise 2."""
        outcomes = {step.outcome for step in self.steps}
        if Outcome.MISMATCH in outcomes:
            return 1
        return 2 if outcomes - {Outcome.AGREE, Outcome.RECORDED} or self.problems or not outcomes else 0

    @property
    def ok(self) -> bool:
        return self.status == 0

    def assert_ok(self) -> None:
        """Raise `ParityError`, with the whole report, unless everything agrees."""
        if not self.ok:
            raise ParityError(f"\n{self}")

    def to_dict(self) -> dict[str, Any]:
        return {"ok": self.ok, "status": self.status, **asdict(self)}

    def to_html(self) -> str:
        """A page that needs no other file."""
        environment = Environment(loader=PackageLoader("pystats.parity", ""), autoescape=True)
        return environment.get_template("report.jinja").render(report=self)

    def __str__(self) -> str:
        sections = [
            [line for step in self.steps for line in (_wrapped(step.heading), *map(_indented, step.account))],
            [_wrapped(text) for text in self.problems + self.notes],
            [_wrapped(self.conclusion)],
        ]
        return "\n\n".join("\n".join(section) for section in sections if section)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _indented(text: str) -> str:
    return _wrapped(text, "  ")


def _wrapped(text: str, indent: str = "") -> str:
    """The script's text cannot steer the terminal."""
    short = text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 100]} ... {text[-95:]}"
    plain = "".join(character if character.isprintable() else " " for character in short)
    return textwrap.fill(
        plain,
        _WIDTH,
        initial_indent=indent,
        subsequent_indent="    ",
        break_long_words=False,
        break_on_hyphens=False,
    )
