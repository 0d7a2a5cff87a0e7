"""The ROC curve of a two-class model, with pROC's numbers."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.factors import factor, level_label
from pystats.base.hints import choice, listing
from pystats.base.inputs import Values
from pystats.base.numbers import format_number
from pystats.base.printout import Printout
from pystats.base.provenance import memory_of
from pystats.errors import ArgumentError, DataError
from pystats.scoring.layout import Report, left_out, percent
from pystats.scoring.matching import by_model, position_of, positions, settled, two_classes, usable_classes
from pystats.scoring.ranking import Ranking
from pystats.scoring.roc_plot import draw_roc
from pystats.scoring.tally import Labels
from pystats.stats.columns import cross_count, encode, label_key, numbers_in, paired

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Roc(Printout):
    """How well a score tells the `positive` class (the cases) from the other (the controls)."""

    auc: float
    positive: Any
    n_cases: int
    n_controls: int
    n_missing: int
    _ranking: Ranking = field(repr=False)
    _on_probabilities: bool
    _rows: tuple[Any, Floats] = field(repr=False)
    """For `roc_test`: 1 for each case, 0 for each control and -1 for the rest; and the scores as given."""
    direction: str = "<"
    """pROC's sign: "<" where the controls have the lower scores, and ">" where the cases do."""

    @property
    def _sign(self) -> int:
        """The ranking holds the scores times this."""
        return 1 if self.direction == "<" else -1

    @cached_property
    def table(self) -> pd.DataFrame:
        """Sensitivity and specificity at each cutoff; as in pROC, these lie midway between the scores."""
        cutoffs = self._sign * np.concatenate([[-np.inf], self._midpoints(), [np.inf]])
        ranking = self._ranking
        return pd.DataFrame(
            {"cutoff": cutoffs, "sensitivity": ranking.sensitivity, "specificity": ranking.specificity}
        )

    def _midpoints(self) -> Floats:
        below, above = self._ranking.scores[:-1], self._ranking.scores[1:]
        middle = below / 2 + above / 2
        # Between neighbouring floats there is no middle, and `p > cutoff` must still part them.
        return np.where(middle < above, middle, below)

    def _best(self, method: str) -> tuple[float, float, float]:
        """The best cutoff, with its sensitivity and specificity."""
        ranking = self._ranking
        # Whole numbers keep ties exact. Cutting below every score is never better than cutting above.
        missed = ranking.cases_below[1:] * self.n_controls
        false_alarms = (self.n_controls - ranking.controls_below[1:]) * self.n_cases
        youden = choice("method", method, ("youden", "closest_topleft")) == "youden"
        best = int((missed + false_alarms if youden else np.hypot(missed, false_alarms)).argmin())
        cutoff = self._sign * np.append(self._midpoints(), ranking.scores[-1])[best]
        return float(cutoff), float(ranking.sensitivity[best + 1]), float(ranking.specificity[best + 1])

    def best_cutoff(self, method: str = "youden") -> float:
        """The cutoff for `threshold` with the largest sensitivity plus specificity; the lowest, if several.

        `method="closest_topleft"` takes the one nearest the perfect corner instead.
        """
        return self._best(method)[0]

    def ci(self, conf_level: float = 0.95) -> tuple[float, float]:
        """DeLong's confidence interval for the area under the curve."""
        if not isinstance(conf_level, float) or not 0 < conf_level < 1:
            raise ArgumentError(f"conf_level must lie between 0 and 1, not {conf_level!r}.")
        margin = NormalDist().inv_cdf((1 + conf_level) / 2) * np.sqrt(self._ranking.auc_variance)
        low, high = np.clip([self.auc - margin, self.auc + margin], 0, 1)
        return float(low), float(high)

    def plot(
        self, ax: "Axes | None" = None, *, label: str | None = None, best: bool = True, **line: Any
    ) -> "Axes":
        """Draw the curve and mark the best cutoff. Pass the same `ax` and a `label` each to compare models.

        Other keywords, such as `color`, go to matplotlib's `plot`.
        """
        point = self._best("youden") if best else None
        return draw_roc(self._ranking, level_label(self.positive), point, ax, label, line)

    def _report(self) -> Report:
        cutoff, sensitivity, specificity = self._best("youden")
        low, high = self.ci()
        interval = "" if np.isnan(low) else f"95% CI {low:.4f} to {high:.4f} (DeLong)"
        figures = [
            ("Area under the curve", f"{self.auc:.4f}", interval),
            (
                "Best cutoff (Youden)",
                format_number(cutoff, 4),
                f"sensitivity {percent(sensitivity)}, specificity {percent(specificity)}",
            ),
            (
                "Rows",
                f"{self.n_cases + self.n_controls:,}",
                f"{self.n_cases:,} positive, {self.n_controls:,} negative",
            ),
        ]
        notes = left_out(self.n_missing)
        if self.direction == ">":
            notes.append("A row counts as positive where p is below the cutoff.")
        elif self.auc < 0.5:
            notes.append("The area is under 0.5: p tends to be lower for the positive class.")
        if not self._on_probabilities:
            notes.append("p does not hold probabilities, so neither do the cutoffs.")
        return Report(f"ROC curve (positive class: {level_label(self.positive)})", [], [], figures, notes)

    def __str__(self) -> str:
        return self._report().text()

    def _repr_html_(self) -> str:
        return self._report().html()


@public
def roc(
    truth: Values,
    p: Values,
    positive: Hashable | None = None,
    *,
    levels: Sequence[Any] | None = None,
    direction: str | None = None,
    quiet: bool = True,
) -> Roc:
    """The ROC curve: how well a score tells two classes apart, at every cutoff.

    Rows with a missing value are left out. Unless you give `positive` or `direction`, an area clearly under
    0.5 is an error, since `p` is then probably for the other class.

    Parameters
    ----------
    truth
        Each row's actual class.
    p
        Each row's probability of the positive class, or any score that is higher for that class.
    positive
        The class that `p` is for. By default the truth's second level, which is the one that `glm` models.
    levels
        The negative class, then the positive one.
    direction
        "<" if the positive class has the higher scores, ">" if the lower, or "auto".
    quiet
        Accepted as in pROC. Nothing is printed in either case.

    Returns
    -------
    Roc
        The curve, with its area `auc` and a method `plot()`.

    Notes
    -----
    In R: `pROC::roc(response, predictor)`.

    Examples
    --------
    >>> import pystats as ps
    >>> ps.roc([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9]).auc
    0.75
    """
    truth, p = paired(truth=truth, p=p)
    if levels is not None:
        if np.shape(levels) != (2,) or positive is not None:
            raise ArgumentError(
                "levels must be two classes, the controls and then the cases, in place of positive."
            )
        truth, positive = factor(truth, levels=levels), list(levels)[1]
    stated = positive is not None or direction is not None
    direction = choice("direction", direction or "<", ("<", ">", "auto"))
    actual, scores = encode(truth, "truth"), numbers_in(p, "p")
    if np.isinf(scores).any():
        raise DataError("p holds infinite values, which have no cutoff between them. Pass probabilities.")
    complete = (actual.codes >= 0) & ~np.isnan(scores)
    if not complete.any():
        raise DataError("No row has both a truth and a p.")
    labels = Labels.of(actual, cross_count(actual)[1:])
    if len(labels.seen) == 1:
        raise _needs_both(labels.seen)
    memory = memory_of(p)
    known = usable_classes(labels, memory.classes, positive)
    matching = settled(lambda: two_classes(labels, positive), labels, known)
    place = 1 if positive is None else position_of(positive, matching.classes)
    is_case_level = np.array(positions(actual.levels, matching.truth)) == place
    is_case = is_case_level[actual.codes]
    cases, controls = scores.compress(complete & is_case), scores.compress(complete & ~is_case)
    if not (len(cases) and len(controls)):
        raise _needs_both([matching.classes[place if len(cases) else 1 - place]])
    if direction == "auto":
        direction = "<" if np.median(controls) <= np.median(cases) else ">"
    elif known is not None:
        meant = by_model(labels, known)
        scored = place if direction == "<" else 1 - place
        if any(
            meant.stands_for(label) != (matching.truth[label_key(label)] == scored) for label in labels.seen
        ):
            raise ArgumentError(
                f"p is the model's prediction of {listing(meant.classes[1:])}, but would be taken as a score for "
                f"{listing([matching.classes[scored]])}. Pass positive={listing(meant.classes[1:])}, or 1 - p."
            )
    ranking = Ranking.of(cases, controls) if direction == "<" else Ranking.of(-cases, -controls)
    if not stated and ranking.is_clearly_reversed:
        second, first = (listing([label]) for label in reversed(matching.classes))
        raise ArgumentError(
            f"As a score for {second}, p has an area of {ranking.auc:.3f}, clearly under 0.5. If p is higher for "
            f"{first}, pass positive={first}. If it is really worse than chance, pass positive={second}."
        )
    ends = np.sort(ranking.scores[[0, -1]] * (1 if direction == "<" else -1))
    on_probabilities = ends[0] >= 0 and ends[1] <= 1 and not memory.is_link
    n_missing = len(scores) - len(cases) - len(controls)
    positive, rows = matching.classes[place], (np.where(complete, is_case, np.int8(-1)), scores.copy())
    return Roc(
        ranking.auc,
        positive,
        len(cases),
        len(controls),
        n_missing,
        ranking,
        on_probabilities,
        rows,
        direction,
    )


def _needs_both(classes: list[Any]) -> DataError:
    return DataError(f"A ROC curve needs rows of both classes, but every complete row is {listing(classes)}.")
