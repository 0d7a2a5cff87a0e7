"""The results of `pystats glm` as one self-contained page."""

import math
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import pystats as ps
from pystats.base.atomic import atomic_path
from pystats.cli.glm_workflow import Results
from pystats.cli.report_pictures import pictures
from pystats.metrics.layout import percent


def write_report(results: Results, warnings: Callable[[], list[str]], path: Path) -> None:
    """`warnings` is asked last, since drawing may add to them."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("pystats.cli", ""), autoescape=True, undefined=StrictUndefined
    )
    environment.filters["figure"] = _figure
    page = environment.get_template("report.jinja").render(
        results=results,
        fit=results.fit,
        summary=str(ps.summary(results.fit)).strip("\n"),
        headlines=_headlines(results),
        pictures=pictures(results),
        warnings=warnings(),
        version=version("pystats-r"),
    )
    with atomic_path(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")


def _figure(value: float) -> str:
    return "NA" if math.isnan(value) else f"{value:,.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:.4g}"


def _headlines(results: Results) -> dict[str, str]:
    if (matrix := results.error_matrix) is None:
        return {name.upper(): _figure(value) for name, value in results.errors.items()}
    return {
        "Accuracy": percent(matrix.accuracy),
        "Base case": percent(matrix.base_accuracy),
        "Sensitivity": percent(matrix.sensitivity),
        "Specificity": percent(matrix.specificity),
    }
