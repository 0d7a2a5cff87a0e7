"""Specifications and workflows as scikit-learn estimators. Only `as_sklearn` imports this, as it needs scikit-learn."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d, validate_data

from pystats.base.missing import floats_of
from pystats.errors import ArgumentError, DataError
from pystats.formula.parser import parse_formula
from pystats.formula.syntax import Name
from pystats.model.columns import RESPONSE
from pystats.pipelines.recipes.recipe import Recipe
from pystats.pipelines.workflow import Workflow

_MAIN_ARGUMENTS = ("penalty", "mixture", "cost_complexity", "tree_depth", "min_n")


class _Estimator(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        workflow: Any = None,
        penalty: Any = None,
        mixture: Any = None,
        cost_complexity: Any = None,
        tree_depth: Any = None,
        min_n: Any = None,
    ) -> None:
        self.workflow, self.penalty, self.mixture = workflow, penalty, mixture
        self.cost_complexity, self.tree_depth, self.min_n = cost_complexity, tree_depth, min_n

    def _table(self, X: Any, is_training: bool) -> pd.DataFrame:
        """A frame keeps its names and types. An array's columns are x0, x1 and so on."""
        is_named = isinstance(X, pd.DataFrame) and X.columns.inferred_type == "string"
        checked = validate_data(self, X, reset=is_training, skip_check_array=is_named)
        names = getattr(self, "feature_names_in_", [f"x{place}" for place in range(self.n_features_in_)])
        return pd.DataFrame(checked).set_axis(list(names), axis=1)

    def _fit(self, X: Any, y: Any) -> Self:
        table, source = self._table(X, is_training=True), self.workflow.preprocessor or f"{RESPONSE} ~ ."
        check_consistent_length(table, y)
        response = (
            Name(source.named("outcome")[0]) if isinstance(source, Recipe) else parse_formula(source).response
        )
        if not isinstance(response, Name):
            raise ArgumentError(
                "For scikit-learn, the formula's left side must be a plain name. That stands for y."
            )
        main = {name: getattr(self, name) for name in _MAIN_ARGUMENTS if getattr(self, name) is not None}
        try:
            self.fit_ = Workflow(source, self.workflow.spec.set_args(**main)).fit(
                table.assign(**{response.name: y})
            )
        except DataError as error:
            raise DataError(f"{error} (n_samples={len(table)})") from None
        return self

    def _predicted(self, X: Any, type: str) -> pd.DataFrame:
        check_is_fitted(self, "fit_")
        predicted: pd.DataFrame = self.fit_.predict(self._table(X, is_training=False), type)
        return predicted


def _target(y: Any) -> Any:
    if y is None:
        raise ArgumentError("This estimator requires y to be passed, but the target y is None.")
    target = column_or_1d(y, warn=True)
    if pd.isna(target).any() or (target.dtype.kind == "f" and np.isinf(target).any()):
        raise DataError("y contains NaN or infinity.")
    return target


class Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self.workflow.spec.name != "logistic_reg"
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        check_classification_targets(y := _target(y))
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) > 2 and not self.__sklearn_tags__().classifier_tags.multi_class:
            raise DataError("Only binary classification is supported by logistic_reg. Use multinom_reg.")
        return self._fit(X, pd.Categorical.from_codes(codes, pd.Index(self.classes_.tolist())))

    def predict_proba(self, X: Any) -> Any:
        return floats_of(self._predicted(X, "prob"))

    def predict(self, X: Any) -> Any:
        codes = self._predicted(X, "class")[".pred_class"].cat.codes.to_numpy()
        if (codes < 0).any():
            raise DataError(
                f"{np.count_nonzero(codes < 0):,} rows have a missing value, and so no class. Impute or drop them."
            )
        return self.classes_[codes]


class Regressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    def fit(self, X: Any, y: Any) -> Self:
        return self._fit(X, _target(y).astype(float))

    def predict(self, X: Any) -> Any:
        return floats_of(self._predicted(X, "numeric")[".pred"])
