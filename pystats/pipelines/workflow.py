"""Workflows: a recipe or a formula, and a model, fitted as one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol

import pandas as pd

from pystats.base.arguments import public
from pystats.base.frames import as_frame
from pystats.base.inputs import Data
from pystats.base.printout import Printout
from pystats.errors import ArgumentError, DataError
from pystats.formula.syntax import quote_name
from pystats.model.arguments import check_formula
from pystats.model.model import Fitted, Model, as_model, is_fitted, member
from pystats.pipelines.parameters import filled, waiting
from pystats.pipelines.recipes.recipe import Recipe, rule
from pystats.pipelines.specs import ModelFit, ModelSpec
from pystats.rng.sampling import sample_positions

_SAMPLED_ROWS = 1000


def model_inputs(recipe: Recipe, baked: pd.DataFrame) -> tuple[str, pd.DataFrame]:
    """The formula of a prepped recipe's model, and the columns that it may see."""
    outcomes, predictors = recipe.named("outcome"), recipe.named("predictor")
    if len(outcomes) != 1 or not predictors:
        raise DataError(
            f"A model needs one outcome and some predictors. The recipe leaves {len(outcomes)} and {len(predictors)}."
        )
    return f"{quote_name(outcomes[0])} ~ .", baked[predictors + outcomes]


@dataclass(frozen=True, eq=False, repr=False)
class Workflow(Printout):
    """From `workflow`. It never changes: each method gives a new one."""

    preprocessor: Recipe | str | None = None
    spec: ModelSpec | None = None

    def _with(self, preprocessor: Recipe | str) -> "Workflow":
        if self.preprocessor is not None:
            raise ArgumentError(
                "The workflow already has a recipe or a formula. Use update_recipe or update_formula."
            )
        return replace(self, preprocessor=preprocessor)

    def add_recipe(self, recipe: Recipe) -> "Workflow":
        if not isinstance(recipe, Recipe) or recipe.trained:
            raise ArgumentError(
                "A workflow needs a recipe that has not been prepped, as it preps that itself."
            )
        return self._with(recipe)

    def add_formula(self, formula: str) -> "Workflow":
        return self._with(check_formula(formula))

    def add_model(self, spec: ModelSpec | Fitted) -> "Workflow":
        """A specification; or a fitted model of any kind, whose settings are then used again."""
        if self.spec is not None:
            raise ArgumentError("The workflow already has a model. Use update_model.")
        if is_fitted(spec):
            spec = spec.spec if isinstance(spec, ModelFit) else ModelSpec.like(as_model(spec))
        if not isinstance(spec, ModelSpec):
            raise ArgumentError(
                "The model must be a specification such as logistic_reg(), or a fitted model, not "
                f"{type(spec).__name__}."
            )
        return replace(self, spec=spec)

    def update_recipe(self, recipe: Recipe) -> "Workflow":
        return replace(self, preprocessor=None).add_recipe(recipe)

    def update_formula(self, formula: str) -> "Workflow":
        return replace(self, preprocessor=None).add_formula(formula)

    def update_model(self, spec: ModelSpec | Fitted) -> "Workflow":
        return replace(self, spec=None).add_model(spec)

    def extract_preprocessor(self) -> Recipe | str:
        if self.preprocessor is None:
            raise ArgumentError("The workflow needs a recipe or a formula. Use add_recipe or add_formula.")
        return self.preprocessor

    def extract_spec_parsnip(self) -> ModelSpec:
        if self.spec is None:
            raise ArgumentError("The workflow needs a model. Use add_model.")
        return self.spec

    @property
    def waiting(self) -> tuple[list[str], list[str]]:
        """What is marked with `tune()`: in the recipe, and in the model."""
        steps = self.preprocessor.steps if isinstance(self.preprocessor, Recipe) else ()
        return [name for step in steps for name in waiting(step.options)], waiting(
            self.extract_spec_parsnip().arguments
        )

    def filled(self, values: Mapping[str, Any]) -> "Workflow":
        spec, recipe = self.extract_spec_parsnip(), self.preprocessor
        if isinstance(recipe, Recipe):
            recipe = replace(
                recipe,
                steps=tuple(replace(step, options=filled(step.options, values)) for step in recipe.steps),
            )
        return Workflow(recipe, spec.set_args(**filled(spec.arguments, values)))

    @public
    def fit(self, data: Data) -> "WorkflowFit":
        """Prep the recipe on these rows, and fit the model to what comes out."""
        preprocessor, spec = self.extract_preprocessor(), self.extract_spec_parsnip()
        if isinstance(preprocessor, str):
            return WorkflowFit(spec.fit(preprocessor, data), None)
        if spec.path_argument:  # R samples the rows, to judge whether glmnet should get a sparse matrix.
            rows = len(data := as_frame(data))
            sample_positions(rows, min(rows, _SAMPLED_ROWS))
        trained = preprocessor.prep(data)
        return WorkflowFit(spec.fit(*model_inputs(trained, trained.bake())), trained)

    def describe(self, title: str, model: object) -> str:
        source = self.preprocessor
        kind = "Recipe" if isinstance(source, Recipe) else "Formula" if source else "None"
        lines = [
            rule(title, "═"),
            f"Preprocessor: {kind}",
            f"Model: {f'{self.spec.name}()' if self.spec else None}",
        ]
        if isinstance(source, Recipe):
            steps = [f"• step_{step.name}()" for step in source.steps]
            lines += [
                "",
                rule("Preprocessor"),
                f"{len(steps)} Recipe Step{'s' * (len(steps) != 1)}",
                *[""] * bool(steps),
                *steps,
            ]
        elif source:
            lines += ["", rule("Preprocessor"), source]
        return "\n".join([*lines, *(["", rule("Model"), str(model)] if model else [])])

    def __str__(self) -> str:
        return self.describe("Workflow", self.spec)


@dataclass(frozen=True, eq=False, repr=False)
class WorkflowFit(Printout):
    """A fitted workflow. It takes rows as they were before the recipe."""

    parsnip: ModelFit
    recipe: Recipe | None

    @property
    def fit(self) -> Model:
        return self.parsnip.fit

    @property
    def prepares_rows(self) -> bool:
        return self.recipe is not None

    @property
    def raw_columns(self) -> tuple[str, list[str]]:
        """The outcome and the predictors, before the recipe."""
        roles = extract_recipe(self).roles
        outcome, predictors = (
            [name for name in roles if roles[name] == role] for role in ("outcome", "predictor")
        )
        return outcome[0], predictors

    def prepared(self, data: Data | None) -> Any:
        return data if self.recipe is None or data is None else self.recipe.bake(data)

    def holding(self, model: Model) -> "WorkflowFit":
        return replace(self, parsnip=self.parsnip.holding(model))

    @public
    def predict(self, new_data: Data | None = None, type: str | None = None, **options: Any) -> Any:
        return self.parsnip.predict(self.prepared(new_data), type, **options)

    @public
    def augment(self, new_data: Data | None = None) -> pd.DataFrame:
        """The predictions, then the data's own columns."""
        whole = self.parsnip.augment(self.prepared(new_data))
        added = whole.loc[:, [str(name).startswith((".pred", ".resid")) for name in whole]]
        return pd.concat([added, as_frame(new_data).drop(columns=added.columns, errors="ignore")], axis=1)

    def summary(self, *more: Any, **options: Any) -> Any:
        return member(self.fit, "summary", "summary")(*more, **options)

    def __str__(self) -> str:
        model = str(self.parsnip).removeprefix("parsnip model object\n\n")
        return Workflow(self.recipe or self.fit.formula, self.parsnip.spec).describe(
            "Workflow [trained]", model
        )


class HoldsWorkflow(Protocol):
    """The result of `last_fit`."""

    @property
    def workflow(self) -> WorkflowFit | None: ...


@public
def workflow(preprocessor: Recipe | str | None = None, spec: ModelSpec | Fitted | None = None) -> Workflow:
    """Join a recipe or a formula to a model, so that they are fitted and resampled as one.

    Parameters
    ----------
    preprocessor
        A recipe or a formula. Or add it later, with `add_recipe` or `add_formula`.
    spec
        A specification, or a fitted model whose settings are used again. Or add it with `add_model`.

    Returns
    -------
    Workflow
        Call its `fit(data)`, or pass it to `fit_resamples`, `tune_grid` or `last_fit`.

    Notes
    -----
    In R: `workflows::workflow()`.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> steps = ps.recipe("mpg ~ wt + hp", cars).step_normalize(ps.all_predictors())
    >>> fit = ps.workflow(steps, ps.linear_reg()).fit(cars)
    >>> ps.predict(fit, {"wt": [3.0], "hp": [100]})[".pred"].round(2).tolist()
    [22.42]
    """
    made = Workflow() if spec is None else Workflow().add_model(spec)
    if preprocessor is None:
        return made
    return (
        made.add_recipe(preprocessor) if isinstance(preprocessor, Recipe) else made.add_formula(preprocessor)
    )


@public
def extract_workflow(x: WorkflowFit | HoldsWorkflow) -> WorkflowFit:
    """The fitted workflow inside the result of `last_fit`.

    Parameters
    ----------
    x
        A fitted workflow, or the result of `last_fit`.

    Returns
    -------
    WorkflowFit
        For `predict` and `augment`.

    Notes
    -----
    In R: `extract_workflow(x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> final = ps.last_fit(ps.workflow("mpg ~ wt", ps.linear_reg()), ps.initial_split(cars))
    >>> ps.nobs(ps.extract_workflow(final))
    24
    """
    found = getattr(x, "workflow", x)
    if not isinstance(found, WorkflowFit):
        raise ArgumentError(f"Expected a fitted workflow, or the result of last_fit, not {type(x).__name__}.")
    return found


@public
def extract_fit_parsnip(x: WorkflowFit | HoldsWorkflow) -> ModelFit:
    """The fitted specification inside a workflow.

    Parameters
    ----------
    x
        A fitted workflow, or the result of `last_fit`.

    Returns
    -------
    ModelFit
        It takes rows as they are after the recipe.

    Notes
    -----
    In R: `extract_fit_parsnip(x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> steps = ps.recipe("mpg ~ wt + hp", cars).step_normalize(ps.all_predictors())
    >>> fit = ps.workflow(steps, ps.linear_reg()).fit(cars)
    >>> ps.tidy(ps.extract_fit_parsnip(fit))["estimate"].round(2).tolist()
    [20.09, -3.79, -2.18]
    """
    return extract_workflow(x).parsnip


@public
def extract_fit_engine(x: ModelFit | WorkflowFit | HoldsWorkflow) -> Model:
    """The model inside a workflow or a parsnip fit.

    Parameters
    ----------
    x
        A fitted workflow, or the result of `last_fit`.

    Returns
    -------
    Model
        It takes rows as they are after the recipe.

    Notes
    -----
    In R: `extract_fit_engine(x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> steps = ps.recipe("mpg ~ wt + hp", cars).step_normalize(ps.all_predictors())
    >>> fit = ps.workflow(steps, ps.linear_reg()).fit(cars)
    >>> ps.coef(ps.extract_fit_engine(fit)).round(2).tolist()
    [20.09, -3.79, -2.18]
    """
    return x.fit if isinstance(x, ModelFit) else extract_workflow(x).fit


@public
def extract_recipe(x: WorkflowFit | HoldsWorkflow) -> Recipe:
    """The prepped recipe inside a workflow.

    Parameters
    ----------
    x
        A fitted workflow, or the result of `last_fit`.

    Returns
    -------
    Recipe
        For `bake`.

    Notes
    -----
    In R: `extract_recipe(x)`.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> steps = ps.recipe("mpg ~ wt + hp", cars).step_normalize(ps.all_predictors())
    >>> fit = ps.workflow(steps, ps.linear_reg()).fit(cars)
    >>> ps.extract_recipe(fit).bake(cars).shape
    (32, 3)
    """
    if (recipe := extract_workflow(x).recipe) is None:
        raise ArgumentError("This workflow has a formula, and no recipe.")
    return recipe
