"""One step of a recipe, before and after it has learned."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pystats.base.hints import listing
from pystats.errors import ArgumentError, DataError
from pystats.formula.syntax import quote_name
from pystats.pipelines.parameters import Tunable
from pystats.pipelines.recipes import derived, filters, imputation, nominal, numeric
from pystats.pipelines.recipes.columns import Columns, Learned, Operation
from pystats.pipelines.recipes.selectors import Selector, flattened, select

OPERATIONS = (
    numeric.OPERATIONS | nominal.OPERATIONS | filters.OPERATIONS | imputation.OPERATIONS | derived.OPERATIONS
)
_SELECTOR_CALL = re.compile(
    r"""\b(starts_with|ends_with|contains|has_role|all_(?:(?:numeric|nominal)_)?predictors)\((?:(["'])(.*?)\2)?\)"""
)


@dataclass(frozen=True, eq=False)
class Step:
    name: str
    selectors: tuple[str | Selector, ...]
    options: dict[str, Any]
    skip: bool
    """Whether it is only for the training rows."""
    id: str
    learned: Learned | None = None

    @property
    def operation(self) -> Operation:
        return OPERATIONS[self.name]

    def trained(self, columns: Columns, roles: Mapping[str, str]) -> "Step":
        options, names = dict(self.options), select(self.selectors, columns, roles)
        if waiting := [name for name, value in options.items() if isinstance(value, Tunable)]:
            raise ArgumentError(
                f"{listing(waiting)} of step_{self.name} is marked with tune(). Use tune_grid, and then "
                "finalize_workflow."
            )
        takes = self.operation.takes
        if wrong := [name for name in names if takes and columns.kind(name) not in takes]:
            raise DataError(
                f"step_{self.name} needs {takes[0]} columns, and {listing(wrong)} is not. Leave it out of the step."
            )
        if "impute_with" in options:
            options["impute_with"] = select(
                flattened([options["impute_with"] or Selector("all_predictors")]), columns, roles
            )

        def written_out(call: re.Match[str]) -> str:
            if not (found := select([Selector(call[1], call[3] or "")], columns, roles)):
                raise DataError(f"{call[0]} in step_interact selects no column.")
            return f"({' + '.join(map(quote_name, found))})"

        if "terms" in options:
            options["terms"] = _SELECTOR_CALL.sub(written_out, options["terms"])
        return replace(self, options=options, learned=self.operation.learn(columns, names, **options))

    def apply(self, columns: Columns, optional: frozenset[str] = frozenset()) -> None:
        """The `optional` columns, such as the outcome, may be absent."""
        more = {"before": Columns(columns)} if self.name == "impute_linear" else {}
        for name, learned in (self.learned or {}).items():
            if name in columns or name not in optional:
                try:
                    self.operation.apply(columns, name, learned, **self.options, **more)
                except KeyError as error:
                    raise DataError(
                        f"step_{self.name} needs the column {error}, which the new data lacks."
                    ) from None

    def __str__(self) -> str:
        if self.learned is None:
            shown = [
                *map(str, self.selectors),
                *self.options.get("expressions", {}).values(),
                *filter(None, [self.options.get("terms")]),
            ]
            return f"{self.operation.title}: {', '.join(shown)}"
        names = [
            each
            for name, found in self.learned.items()
            for each in (found["columns"] if self.name == "pca" else [name])
        ]
        shown = [*names[:5], *["..."] * (len(names) > 5)] or ["<none>"]
        return f"{self.operation.trained_title or self.operation.title}: {', '.join(shown)} | Trained"
