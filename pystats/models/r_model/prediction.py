"""A model that lives in R: what Python keeps of it, and its predictions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import rbridge
from pystats.base.arguments import public
from pystats.base.arrays import Bools, Floats, Ints
from pystats.base.factors import first_against_rest, level_label
from pystats.base.frames import as_frame
from pystats.base.inputs import Data
from pystats.base.missing import floats_of
from pystats.base.provenance import Memory, remember
from pystats.errors import ArgumentError, FitError
from pystats.model.model import Model
from pystats.model.probabilities import by_class
from pystats.models.r_model.answers import by_row
from pystats.models.r_model.columns import Columns
from pystats.models.r_model.session import run_in_r
from pystats.models.r_model.settings import RSettings, code_and_values, r_names
from pystats.models.r_model.spellings import Attempts


@dataclass(frozen=True, eq=False, repr=False)
class RFit(Model):
    r_object: rbridge.RObject
    """R's own model. Python holds it, so it outlives R's process."""
    columns: Columns
    is_binomial: bool
    has_link: bool
    """Whether R's default prediction is on a scale such as log-odds."""
    predict_arguments: tuple[str, ...]

    @property
    def settings(self) -> RSettings:
        settings: RSettings = self.request.settings
        return settings

    @property
    def outcomes(self) -> list[Any] | None:
        if not self.is_binomial:
            return self.classes
        return first_against_rest(self.classes or [0, 1])

    @property
    def votes(self) -> bool:
        return bool(self.settings.spelling.classes) and not self.is_binomial

    @property
    def has_probabilities(self) -> bool:
        needed = self.settings.spelling.probabilities_need
        return self.outcomes is not None and (not needed or bool(self.settings.given.get(needed)))

    def lacks(self, verb: str) -> ArgumentError:
        return ArgumentError(f"{verb} does not work on this {self.settings.name} model from r_model.")

    def ask(self, code: str, /, **variables: Any) -> Any:
        """Run code in which `model` is R's model."""
        env = dict(self.request.options.env)
        return run_in_r(
            self.settings.package, f"with_values(env, {code})", model=self.r_object, env=env, **variables
        )

    @public
    def predict(self, newdata: Data | None = None, type: str | None = None, **options: Any) -> Any:
        """R's own prediction. The options go to R's `predict`."""
        table = None if newdata is None else as_frame(newdata, "newdata")
        known, spelling = self.predict_arguments, self.settings.spelling
        if "se_fit" in options and "se.fit" not in known and "se" in known:
            options["se"] = options.pop("se_fit")
        options = r_names(options, f"predict for {self.settings.name}", known, spelling.dots is None)
        if type in ("prob", "probs"):
            return self._probabilities(table, options)
        if type == "class":
            return self._classes(table, options)
        if type not in (None, "response") and "type" not in known and spelling.dots is not None:
            raise ArgumentError(f'type must be "response", "class" or "prob" for {self.settings.name}.')
        result = self._predicted(table, ({} if type is None else {"type": type},), options, "any")
        if isinstance(result, pd.Series) and not isinstance(result.dtype, pd.CategoricalDtype):
            is_link = self.has_link and "link".startswith(type or "")
            remember(result, Memory(self.classes if self.is_binomial else None, is_link))
        return result

    def means(self, newdata: pd.DataFrame | None) -> Floats:
        if self.outcomes is not None:
            return floats_of(self._probabilities(newdata, {}))
        return floats_of(self._predicted(newdata, self.settings.spelling.numbers, {}, "numbers"))

    def class_codes(self, newdata: Any) -> Ints:
        return np.asarray(self._classes(newdata, {}).cat.codes, dtype=np.intp)

    def _check_classifier(self) -> None:
        if self.outcomes is None:
            raise ArgumentError(
                f"This {self.settings.name} model predicts numbers, not classes. "
                "For classes, the response must be text or a factor."
            )

    def _probabilities(self, newdata: pd.DataFrame | None, options: dict[str, Any]) -> Any:
        self._check_classifier()
        spelling = self.settings.spelling
        if not self.has_probabilities:
            raise ArgumentError(f"For probabilities, fit this model with {spelling.probabilities_need}=True.")
        found = self._predicted(newdata, spelling.probabilities, options, "probabilities")
        values = by_class(floats_of(found))
        return self.by_new_row(values, found.index, columns=self.outcomes)

    def _classes(self, newdata: pd.DataFrame | None, options: dict[str, Any]) -> Any:
        self._check_classifier()
        if self.votes:
            found = self._predicted(newdata, self.settings.spelling.classes, options, "classes")
            return found.cat.set_categories(self.outcomes)
        probabilities = self._probabilities(newdata, options)
        return self.classified(floats_of(probabilities), probabilities, "class")

    def _predicted(
        self, newdata: pd.DataFrame | None, attempts: Attempts, options: dict[str, Any], sort: str
    ) -> Any:
        spelling, sent = self.settings.spelling, None
        if newdata is not None:
            table, complete = self.columns.for_prediction(newdata, spelling.keeps_bases)
            sent = table if spelling.takes_missing else table[complete]
        # With no row to predict, a training row shows what shape the answer has.
        is_empty = sent is not None and not len(sent)
        if is_empty:
            sent = self.columns.for_training(self.data).iloc[self.frame.rows.in_subset].dropna().head(1)
        parts = self.ask(
            "predicted(model, newdata, attempts, sort, labels)",
            newdata=sent,
            attempts=[code_and_values({**attempt, **options}) for attempt in attempts],
            sort=sort,
            labels=list(map(level_label, self.outcomes or ())),
        )
        if newdata is None:
            return self.by_training_row(parts)
        if is_empty:
            parts = {name: part | {"values": part["values"][:0]} for name, part in parts.items()}
        return self._placed(parts, [np.ones(len(newdata), dtype=bool), complete], newdata.index)

    def by_training_row(self, parts: Any) -> Any:
        """A package may answer for the complete rows only, or for the others too."""
        rows = self.frame.rows
        if len(next(iter(parts.values()))["values"]) == len(rows):
            return self._placed(parts, [np.ones(len(rows), dtype=bool)], self.frame.index)
        return self._placed(
            parts, [np.ones(len(rows.in_subset), dtype=bool)], self.frame.data_index[rows.in_subset]
        )

    def _placed(self, parts: Any, choices: list[Bools], index: pd.Index) -> Any:
        count = len(next(iter(parts.values()))["values"])
        for present in choices:
            if present.sum() == count:
                return by_row(parts, present, index, self.classes)
        raise FitError(
            f"R gave {count:,} answers for {len(index):,} rows, so they cannot be matched. "
            "Leave out the rows with missing values."
        )
