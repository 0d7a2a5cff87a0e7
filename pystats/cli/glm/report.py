"""The results of `pystats glm` as one self-contained page."""

import math
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import pystats as ps
from pystats.base.atomic import atomic_path
from pystats.base.factors import level_label
from pystats.cli.glm.pictures import pictures
from pystats.cli.glm.workflow import Results
from pystats.metrics.layout import percent
from pystats.model.odds import odds_cells


def write_report(results: Results, warnings: Callable[[], list[str]], path: Path) -> None:
    """`warnings` is asked last, since drawing may add to them."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("pystats.cli.glm", ""), autoescape=True, undefined=StrictUndefined
    )
    environment.filters["figures"] = odds_cells
    page = environment.get_template("report.jinja").render(
        results=results,
        fit=results.fit,
        summary=str(ps.summary(results.fit)).strip("\n"),
        modelled=None if results.predicted is None else level_label(results.modelled_class),
        headlines=_headlines(results),
        pictures=pictures(results),
        warnings=warnings(),
        version=version("pystats-r"),
    )
    with atomic_path(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")


def _figure(value: float, digits: int = 4) -> str:
    if math.isnan(value):
        return "NA"
    return f"{value:,.0f}" if 10**digits <= abs(value) < 1e9 else f"{value:.{digits}g}"


def _headlines(results: Results) -> dict[str, str]:
    if (matrix := results.error_matrix) is None:
        return {name.upper(): _figure(value) for name, value in results.errors.items()}
    (negative,) = (label for label in matrix.table.index if label != matrix.positive)
    return {
        "Accuracy": percent(matrix.accuracy),
        "Base case": percent(matrix.base_accuracy),
        f"Sensitivity (finds {level_label(matrix.positive)})": percent(matrix.sensitivity),
        f"Specificity (finds {level_label(negative)})": percent(matrix.specificity),
    }
