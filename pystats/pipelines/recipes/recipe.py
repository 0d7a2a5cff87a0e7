"""A recipe: the roles of a table's columns, and the steps that prepare them."""

import string
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.frames import as_frame, column_of
from pystats.base.hints import listing
from pystats.base.inputs import Data
from pystats.base.printout import Printout
from pystats.base.snapshot import snapshot
from pystats.errors import ArgumentError, DataError, FormulaError
from pystats.formula.syntax import Name
from pystats.formula.terms import terms_of
from pystats.formula.values import Factor, as_factor
from pystats.model.arguments import check_formula
from pystats.pipelines.recipes.columns import Columns
from pystats.pipelines.recipes.nominal import with_known_levels
from pystats.pipelines.recipes.selectors import Selection, flattened, select
from pystats.pipelines.recipes.step import OPERATIONS, Step
from pystats.pipelines.recipes.steps import Steps
from pystats.printing.grids import printable
from pystats.rng.arguments import flag
from pystats.rng.sampling import sample_positions

_ID_LETTERS = string.ascii_letters + string.digits


def rule(title: str, line: str = "─") -> str:
    return f"{line * 2} {title} ".ljust(80, line)


@dataclass(frozen=True, eq=False)
class Trained:
    roles: dict[str, str]
    """Of the columns that come out."""
    levels: dict[str, dict[str, Any]]
    rows: int
    incomplete: int


@dataclass(frozen=True, eq=False, repr=False)
class Recipe(Steps, Printout):
    """From `recipe`. It never changes: each method gives a new one."""

    roles: dict[str, str]
    data: pd.DataFrame | None
    """The rows that `prep` learns from by default; after it, those rows baked."""
    steps: tuple[Step, ...] = ()
    trained: Trained | None = None

    def _untrained(self) -> pd.DataFrame:
        if self.trained or self.data is None:
            raise ArgumentError("This recipe is already prepped. Use the one from before prep.")
        return self.data

    def _with_step(self, name: str, columns: Sequence[Selection], skip: bool, /, **options: Any) -> Self:
        self._untrained()
        if not columns and name not in ("mutate", "interact"):
            raise ArgumentError(
                f"step_{name} needs columns: their names, or a call such as ps.all_predictors()."
            )
        # R names each step with five random letters, so the draws that follow a recipe depend on its length.
        letters = "".join(_ID_LETTERS[place] for place in sample_positions(len(_ID_LETTERS), 5, replace=True))
        return replace(
            self,
            steps=(
                *self.steps,
                Step(name, flattened(columns), options, flag("skip", skip), f"{name}_{letters}"),
            ),
        )

    @public
    def update_role(self, *columns: Selection, new_role: str = "predictor") -> Self:
        """A column with a role such as "ID" stays in the table, but is no predictor."""
        names = select(flattened(columns), self._columns(self._untrained()), self.roles)
        return replace(self, roles=self.roles | dict.fromkeys(names, str(new_role)))

    def _columns(self, table: pd.DataFrame, optional: frozenset[str] = frozenset()) -> Columns:
        table = table if table.columns.inferred_type == "string" else table.rename(columns=str)
        return Columns(
            {
                name: column_of(table, name)
                for name in self.roles
                if name in table.columns or name not in optional
            }
        )

    @public
    def prep(self, training: Data | None = None) -> Self:
        """Let each step learn from the training rows, which by default are those given to `recipe`."""
        own = self._untrained()
        table = own if training is None else as_frame(training, "training")
        if not len(table):
            raise DataError("The training data has no rows.")
        columns, roles, steps = self._columns(table), dict(self.roles), []
        incomplete = int(columns.frame(table.index).isna().any(axis=1).sum())
        for name, role in roles.items():
            if role in ("predictor", "outcome") and columns.kind(name) == "nominal":
                columns[name] = as_factor(columns.factor(name))
        for step in self.steps:
            steps.append(step.trained(columns, roles))
            steps[-1].apply(columns)
            roles = {name: roles.get(name, "predictor") for name in columns}
        levels = {
            name: {
                "levels": list(value.levels),
                "originals": value.originals and list(value.originals),
                "kind": value.kind,
            }
            for name, value in columns.items()
            if isinstance(value, Factor)
        }
        return replace(
            self,
            data=columns.frame(table.index),
            steps=tuple(steps),
            trained=Trained(roles, levels, len(table), incomplete),
        )

    @public
    def bake(self, new_data: Data | None = None) -> pd.DataFrame:
        """Do to new rows what was learned. With None, it gives the prepared training rows."""
        if self.trained is None:
            raise ArgumentError("This recipe has learned nothing yet. Call prep first.")
        if new_data is None:
            if self.data is None:
                raise ArgumentError("This recipe came without its training rows. Pass new_data.")
            return self.data.copy()
        table, optional = (
            as_frame(new_data, "new_data"),
            frozenset(name for name, role in self.roles.items() if role != "predictor"),
        )
        columns = self._columns(table, optional)
        for step in self.steps:
            if not step.skip:
                step.apply(columns, optional)
        for name, known in self.trained.levels.items():
            if name in columns and columns.kind(name) == "nominal":
                columns[name] = Factor(with_known_levels(columns, name, known["levels"]).codes, **known)
        return columns.frame(table.index)

    def named(self, role: str) -> list[str]:
        """The columns that come out with this role."""
        return [
            name for name, own in (self.trained.roles if self.trained else self.roles).items() if own == role
        ]

    def summary(self) -> pd.DataFrame:
        roles = self.trained.roles if self.trained else self.roles
        return pd.DataFrame(
            {
                "variable": list(roles),
                "role": list(roles.values()),
                "source": ["original" if name in self.roles else "derived" for name in roles],
            }
        )

    def tidy(self, *_: Any) -> pd.DataFrame:
        rows = [
            (place, "step", step.name, bool(self.trained), step.skip, step.id)
            for place, step in enumerate(self.steps, 1)
        ]
        return pd.DataFrame(rows, columns=["number", "operation", "type", "trained", "skip", "id"])

    def stored(self) -> dict[str, Any]:
        """What it learned, as plain data."""
        assert self.trained is not None
        steps = [
            {name: getattr(step, name) for name in ("name", "options", "skip", "id", "learned")}
            for step in self.steps
        ]
        # Lists of pairs, since their order counts and a file's need not be kept.
        return {"content": _paired({"roles": self.roles, "steps": steps, "trained": asdict(self.trained)})}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Recipe":
        content = _unpaired(stored["content"])
        if unknown := [step["name"] for step in content["steps"] if step["name"] not in OPERATIONS]:
            raise DataError(f"pystats lacks the recipe step {listing(unknown)}.")
        return cls(
            content["roles"],
            None,
            tuple(Step(selectors=(), **step) for step in content["steps"]),
            Trained(**content["trained"]),
        )

    def __str__(self) -> str:
        counts = Counter(
            sorted(self.roles.values(), key=lambda role: (role != "outcome", role != "predictor"))
        )
        width = max(map(len, counts)) + 2
        digits = len(str(max(counts.values())))
        lines = [rule("Recipe"), "", "── Inputs ", "Number of variables by role"]
        lines += [f"{role + ':':{width}}{count:{digits}}" for role, count in counts.items()]
        if self.trained:
            gaps = f"{self.trained.incomplete or 'no'} incomplete row{'s' * (self.trained.incomplete != 1)}"
            lines += [
                "",
                "── Training information ",
                f"Training data contained {self.trained.rows} data points and {gaps}.",
            ]
        if self.steps:
            lines += ["", "── Operations ", *(f"• {step}" for step in self.steps)]
        return "\n".join(map(printable, lines))


def _paired(value: Any) -> Any:
    if isinstance(value, dict):
        return {"pairs": [[name, _paired(each)] for name, each in value.items()]}
    return list(map(_paired, value)) if isinstance(value, list | tuple | np.ndarray) else value


def _unpaired(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _unpaired(each) for name, each in value["pairs"]}
    return list(map(_unpaired, value)) if isinstance(value, list) else value


@public
def recipe(formula: str, data: Data) -> Recipe:
    """Start a list of steps that prepare a table for a model.

    Parameters
    ----------
    formula
        The outcome and the predictors, by name or with a dot.
    data
        The training rows.

    Returns
    -------
    Recipe
        Add to it with methods such as `step_dummy` and `step_normalize`, and `update_role`.

    Notes
    -----
    In R: `recipes::recipe(formula, data)`.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> ps.recipe("mpg ~ wt", cars).step_poly("wt").prep().bake().columns.tolist()
    ['mpg', 'wt_poly_1', 'wt_poly_2']
    """
    table = snapshot(as_frame(data))
    terms = terms_of(check_formula(formula), table.columns)
    nodes = [terms.variables[place] for term in (*terms.members, (0,)) for place in term]
    names = [node.name for node in nodes if isinstance(node, Name)]
    if len(names) != len(terms.members) + 1 or len(names) < len(nodes) or terms.offsets:
        raise FormulaError(
            "A recipe's formula only names columns. Use steps, such as step_log or step_interact, for the rest."
        )
    made = Recipe(dict.fromkeys(names[:-1], "predictor") | {names[-1]: "outcome"}, table)
    made._columns(table)
    return made


def _checked(x: object) -> Recipe:
    if not isinstance(x, Recipe):
        raise ArgumentError(f"Expected a recipe, not {type(x).__name__}.")
    return x


@public
def prep(x: Recipe, training: Data | None = None) -> Recipe:
    """Let a recipe's steps learn from training rows.

    Parameters
    ----------
    x
        The recipe.
    training
        By default the rows that were given to `recipe`.

    Returns
    -------
    Recipe
        A new one, for `bake`.

    Notes
    -----
    In R: `prep(x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> steps = ps.recipe("mpg ~ wt + hp", cars).step_normalize(ps.all_predictors())
    >>> ps.tidy(ps.prep(steps))["trained"].tolist()
    [True]
    """
    return _checked(x).prep(training)


@public
def bake(x: Recipe, new_data: Data | None = None) -> pd.DataFrame:
    """Do to some rows what a prepped recipe has learned.

    Parameters
    ----------
    x
        The result of `prep`.
    new_data
        The rows. With None, the training rows.

    Returns
    -------
    pandas.DataFrame
        The prepared columns, under the index of the rows.

    Notes
    -----
    In R: `bake(x, new_data)`.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> steps = ps.recipe("mpg ~ wt + hp", cars).step_normalize(ps.all_predictors())
    >>> ps.bake(ps.prep(steps), {"wt": [3.0], "hp": [100]}).round(3).iloc[0].tolist()
    [-0.222, -0.681]
    """
    return _checked(x).bake(new_data)
