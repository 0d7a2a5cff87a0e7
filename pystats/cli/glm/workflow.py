"""Split, fit, predict and measure: what `pystats glm` does between reading and writing."""

import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import pystats as ps
from pystats.base.factors import level_label
from pystats.base.hints import listing, nearest
from pystats.base.names import make_name
from pystats.errors import ArgumentError, DataError, FitError, warn
from pystats.formula.evaluate import Evaluator
from pystats.formula.values import Factor, Matrix, numbers
from pystats.io.tables.typed_table import FileTable
from pystats.model.registry import kind_named
from pystats.parity.compare.truth import actual_classes

if TYPE_CHECKING:
    from pystats.parity.compare.report import Comparison

_SEEDS = 100_000
_MOST_PROFILED = 500_000


@dataclass(frozen=True)
class Plan:
    file: Path
    formula: str
    family_name: str
    link: str | None
    prop: float | None
    seed: int | None
    strata: str | None
    asked_cutoff: float | None
    positive: str | None
    engine: str
    compare: bool

    def __post_init__(self) -> None:
        for flag, value in {"--cutoff": self.asked_cutoff, "--positive": self.positive}.items():
            if value is not None and not self.family.is_binomial:
                raise ArgumentError(
                    f"{flag} needs --family binomial, but the family is {self.family.family}."
                )
        ps.threshold([], self.cutoff)
        if self.prop is None and self.strata is not None:
            raise ArgumentError("--strata shapes a split, so it needs --prop, as in --prop 0.8.")
        if self.prop is None and self.seed is not None:
            warn("--seed changes nothing without --prop, since every row is used for the fit.")

    @property
    def family(self) -> "ps.Family":
        family: ps.Family = kind_named("glm").settings(family=self.family_name).arguments()["family"]
        return getattr(ps, family.family.replace(".", "_"))(link=self.link) if self.link else family

    @property
    def cutoff(self) -> float:
        return 0.5 if self.asked_cutoff is None else self.asked_cutoff


@dataclass(frozen=True)
class Results:
    plan: Plan
    table: FileTable
    seed: int | None
    fit: "ps.Glm"
    odds_ratios: pd.DataFrame | None
    scored: pd.DataFrame
    """The rows predicted: the test rows, or with no split all of them."""
    actual: "pd.Series[Any]"
    estimate: "pd.Series[float]"
    """On the response's scale. For classes, the probability of the positive one."""
    predicted: "pd.Series[Any] | None"
    """The classes, where the response is one."""
    error_matrix: ps.ErrorMatrix | None
    errors: dict[str, float]
    """MAE and RMSE, where it is not."""
    comparison: "Comparison | None"

    @property
    def scored_set(self) -> str:
        return "training" if self.seed is None else "test"

    @property
    def modelled_class(self) -> Any:
        """The class whose log-odds the coefficients give."""
        return _class_labels(self.fit)[1]

    @property
    def model_cutoff(self) -> float:
        """The cutoff as a probability of the modelled class."""
        return _model_cutoff(self.plan, self.fit)

    @property
    def intervals(self) -> str:
        return "Wald" if _is_large(self.fit) else "profile-likelihood"

    @property
    def training_rows(self) -> int:
        return len(self.fit.request.data)

    @property
    def measured_rows(self) -> int:
        return int((self.actual.notna() & self.estimate.notna()).sum())

    @property
    def data_line(self) -> str:
        rows, columns = self.table.frame.shape
        return f"{rows:,} rows and {columns:,} columns"

    @property
    def split_line(self) -> str:
        if self.seed is None:
            return "none; every row is used for the fit (hold some out with --prop 0.8)"
        strata = "" if self.plan.strata is None else f" --strata {self.plan.strata}"
        flags = f"--prop {self.plan.prop} --seed {self.seed}{strata}"
        return f"{self.training_rows:,} training and {len(self.scored):,} test rows ({flags})"

    @property
    def scored_line(self) -> str:
        cutoff = f", at a cutoff of {self.plan.cutoff:g}" if self.error_matrix else ""
        rows = f"{self.measured_rows:,} {self.scored_set} rows"
        if self.measured_rows < len(self.scored):
            rows += f" with no missing value (of {len(self.scored):,})"
        return f"On the {rows}{cutoff}"

    @property
    def direction_line(self) -> str:
        """Empty, unless the rates and the coefficients are about different classes."""
        if not _is_reversed(self.plan, self.fit):
            return ""
        positive, modelled = map(level_label, _class_labels(self.fit))
        return f"The cutoff and rates are for class {positive}. The coefficients are for class {modelled}, as in R."


def run(plan: Plan, table: FileTable) -> Results:
    train = test = table.frame
    seed = None
    if plan.prop is not None:
        seed = secrets.randbelow(_SEEDS) if plan.seed is None else plan.seed
        ps.set_seed(seed)
        strata = plan.strata if plan.strata is None or plan.strata in train else make_name(plan.strata)
        split = ps.initial_split(table.frame, plan.prop, strata)
        train, test = ps.training(split), ps.testing(split)
    fit = ps.glm(plan.formula, train, plan.family, engine=plan.engine)
    if plan.family.family == "gaussian" and np.isin(fit.problem.y, (0, 1)).all():
        warn(
            "The response is all 0 and 1, and the family is gaussian. For a logistic model pass --family binomial."
        )
    is_reversed = _is_reversed(plan, fit)
    try:
        estimate = fit.predict(test, type="response")
        # Bare numbers: from here on, the command says which class they are about.
        values = estimate.to_numpy(float, na_value=np.nan)
        estimate = pd.Series(1 - values if is_reversed else values, index=estimate.index)
        actual, predicted = _outcomes(fit, test, estimate, plan.cutoff, is_reversed)
    except DataError as error:
        if seed is None:
            raise
        raise DataError(f"The test rows of --seed {seed} cannot be predicted. {error}") from None
    matrix, errors = None, {}
    if not (actual.notna() & estimate.notna()).any():
        warn("No test row is complete, so nothing is measured.")
    elif predicted is not None:
        matrix = ps.error_matrix(actual, predicted, positive=_class_labels(fit)[0 if is_reversed else 1])
    else:
        pair = {"actual": actual, "estimate": estimate}
        errors = {
            name: float(getattr(ps, name)(pair, *pair)[".estimate"].iloc[0]) for name in ("mae", "rmse")
        }
    comparison = None
    if plan.compare:
        comparison = ps.compare(fit, newdata=None if seed is None else test, cutoff=_model_cutoff(plan, fit))
    return Results(
        plan,
        table,
        seed,
        fit,
        _odds_ratios(fit),
        test,
        actual,
        estimate,
        predicted,
        matrix,
        errors,
        comparison,
    )


def _class_labels(fit: "ps.Glm") -> list[Any]:
    return fit.outcomes or []


def _is_reversed(plan: Plan, fit: "ps.Glm") -> bool:
    """Whether --positive names the first class, which the model measures the second against."""
    if plan.positive is None:
        return False
    if actual_classes(fit, None) is None:
        raise ArgumentError("--positive needs a response of two classes, not counts or proportions.")
    labels = [level_label(label) for label in _class_labels(fit)]
    if plan.positive not in labels:
        raise ArgumentError(
            f"--positive must be one of {listing(labels)}, not {plan.positive!r}.{nearest(plan.positive, labels)}"
        )
    return plan.positive == labels[0]


def _model_cutoff(plan: Plan, fit: "ps.Glm") -> float:
    return 1 - plan.cutoff if _is_reversed(plan, fit) else plan.cutoff


def _outcomes(
    fit: "ps.Glm", rows: pd.DataFrame, estimate: "pd.Series[float]", cutoff: float, is_reversed: bool
) -> tuple["pd.Series[Any]", "pd.Series[Any] | None"]:
    """Each row's response, and where that is a class, the class predicted."""
    response = Evaluator(rows, {}).column(fit.design.terms.variables[0])
    places = actual_classes(fit, rows) if actual_classes(fit, None) is not None else None
    if isinstance(response, Factor) and (places is None or len(fit.classes or ()) < 2):
        raise DataError("The response has only one class in the rows used for the fit.")
    if places is not None:
        if isinstance(response, Factor) and (np.isnan(places) & (response.codes >= 0)).any():
            raise DataError("The response has a class there that the training rows lack.")

        def labelled(codes: Any) -> "pd.Series[Any]":
            whole = pd.Series(codes).astype(float).fillna(-1).astype(int)
            return pd.Series(pd.Categorical.from_codes(whole, pd.Index(_class_labels(fit))), index=rows.index)

        above = ps.threshold(estimate, cutoff)
        return labelled(places), labelled(1 - above if is_reversed else above)
    if isinstance(response, Matrix) and len(response.names) == 2:
        successes, failures = (pd.Series(counts, index=rows.index) for counts in response.values)
        return successes / (successes + failures), None
    return pd.Series(numbers(response), index=rows.index), None


def _is_large(fit: "ps.Glm") -> bool:
    """Whether profiling, which refits a dozen times for each coefficient, would be most of the wait."""
    return fit.nobs * fit.rank > _MOST_PROFILED


def _odds_ratios(fit: "ps.Glm") -> pd.DataFrame | None:
    if not fit.family.is_binomial or fit.family.link != "logit":
        return None
    try:
        return ps.odds_ratios(fit, method="wald" if _is_large(fit) else "profile")
    except (FitError, ArgumentError) as error:
        warn(f"The odds ratios are left out. {error}")
        return None
