"""Mistakes that a script makes by itself, whatever its port does."""

from collections.abc import Sequence

from pystats.parity.port.later_causes import cuts_log_odds
from pystats.parity.port.steps import Figure, Fit, Prediction, Step, Table


def r_slips(steps: Sequence[Step]) -> list[str]:
    found: dict[tuple[str, str], str] = {}
    for step in steps:
        if not isinstance(step, Table | Figure) or step.source is None:
            continue
        source = steps[step.source]
        fit = steps[source.fit] if isinstance(source, Prediction) and source.fit is not None else source
        if (
            isinstance(step, Table)
            and isinstance(fit, Fit)
            and step.scales == ["link"]
            and cuts_log_odds(step, fit)
        ):
            found["link", source.line] = (
                f"R line {step.line} seems to cut log-odds at 0.5, as if they were probabilities. "
                f'On line {source.line}, predict needs type = "response".'
            )
        share = source.trained_on if isinstance(source, Prediction) else 1
        if share:
            rows = "the rows" if share == 1 else f"rows of which {share:.0%} are among those"
            found.setdefault(
                ("rows", source.line),
                f"R line {step.line} tests the model on {rows} that it was trained on, which flatters it.",
            )
    return list(found.values())
