"""The results of `pystats glm` as one self-contained page."""

import math
from collections.abc import Callable, Hashable
from importlib.metadata import version
from itertools import compress
from pathlib import Path

import pystats as ps
from pystats.base.atomic import atomic_path
from pystats.base.factors import level_label
from pystats.cli.glm.pictures import pictures
from pystats.cli.glm.workflow import Results
from pystats.model.odds import odds_cells
from pystats.scoring.layout import percent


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
        references=_references(results.fit),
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
    } | _area(results, matrix.positive)


def _area(results: Results, positive: Hashable) -> dict[str, str]:
    try:
        curve = ps.roc(results.actual, results.estimate, positive=positive)
    except ps.DataError:  # The rows scored hold one class.
        return {}
    low, high = curve.ci()
    interval = "" if math.isnan(low) else f" (95 % interval {low:.3f} to {high:.3f})"
    return {f"AUC{interval}": f"{curve.auc:.3f}"}


def _references(fit: "ps.Glm") -> dict[str, str]:
    """For each factor, the level that its coefficients are measured from."""
    design, found = fit.design, {}
    for members, flags in zip(design.terms.members, design.contrasts, strict=True):
        for place in compress(members, flags):
            variable = design.variables[place]
            is_ordered = variable.kind == "ordered"
            found[design.terms.variable_labels[place]] = (
                "none, as it is ordered" if is_ordered else variable.levels[0]
            )
    return found
