"""A fitted `glmnet` or `cv_glmnet`."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats
from pystats.base.hints import choice
from pystats.base.missing import floats_of
from pystats.base.threads import join_over
from pystats.errors import ArgumentError
from pystats.formula.newdata import NewRows
from pystats.model.columns import column_names, new_columns
from pystats.model.fitting import fit_request
from pystats.model.learner import Learner, labelled, plain_columns
from pystats.model.model import Traits
from pystats.model.probabilities import by_class
from pystats.model.referee import predict_in_r
from pystats.model.request import Request
from pystats.models.glmnet.likelihood import LINKS, mean_of
from pystats.models.glmnet.path import Path
from pystats.models.glmnet.picture import plot_path, plot_validation
from pystats.models.glmnet.printout import describe_path, describe_validation
from pystats.models.glmnet.validation import MEASURES, Validation
from pystats.printing.frames import NamedNumbers, NumberFrame
from pystats.rng.arguments import flag, numbers


@dataclass(frozen=True, eq=False, repr=False)
class Glmnet(Learner):
    """Penalised regressions along a path of penalties, from `glmnet`."""

    path: Path
    rows: int
    asked: float | None = field(default=None, kw_only=True)
    """The penalty of `means`, where one was chosen."""

    default_type = "link"
    __str__ = describe_path
    plot = plot_path

    @property
    def family(self) -> str:
        return str(self.request.settings.given["family"] or "gaussian")

    @property
    def nobs(self) -> int:
        return self.rows

    @property
    def lambda_(self) -> Floats:
        return self.path.penalties.copy()

    @property
    def df(self) -> Any:
        """How many coefficients are not zero at each penalty."""
        return np.count_nonzero(self.path.coefficients[:, 1:], axis=1)

    @property
    def dev_ratio(self) -> Floats:
        return self.path.explained.copy()

    @property
    def nulldev(self) -> float:
        return self.path.null_deviance

    @property
    def names(self) -> list[str]:
        return ["(Intercept)", *column_names(self.design)]

    @property
    def traits(self) -> Traits:
        alpha = self.request.settings.penalty.alpha
        return super().traits._replace(
            family=self.family, link=LINKS[self.family], method=f"glmnet, alpha = {alpha:g}"
        )

    def penalties(self, s: Any) -> Floats:
        if isinstance(s, str):
            raise ArgumentError(f"s={s!r} needs a fit from cv_glmnet. Here s must be a penalty, or several.")
        s = self.asked if s is None else s
        penalties = self.path.penalties if s is None else numbers("s", s)
        if not (np.isfinite(penalties) & (penalties >= 0)).all():
            raise ArgumentError("s must be penalties, which are zero or more.")
        return penalties

    def as_asked(self, s: Any = None, exact: bool = False, **options: Any) -> "Glmnet":
        """At one penalty: the last of those asked for."""
        return replace(self._through(s) if exact else self, asked=float(self.penalties(s)[-1]))

    def _path_request(self, given: dict[str, Any]) -> Request:
        """For a path with these settings, and no cross-validation."""
        settings = replace(self.request.settings, given=given, validation={})
        return replace(self.request, kind="glmnet", settings=settings, folds=None)

    def _through(self, s: Any) -> "Glmnet":
        """Fitted again, with these penalties on the path."""
        given = self.request.settings.given | {
            "lambda_": np.union1d(self.path.penalties, self.penalties(s)).tolist()
        }
        request = replace(self._path_request(given), data=self.data)
        refit: Any = fit_request(request, self.frame, quiet=True)
        return replace(self, path=refit.path, r_model=refit.r_model)

    @property
    def _one_penalty(self) -> float:
        if len(penalties := self.penalties(None)) > 1:
            raise ArgumentError(
                "This glmnet has a model for each of several penalties. Fit it with one lambda_, or use cv_glmnet."
            )
        return float(penalties[0])

    @property
    def referee_options(self) -> dict[str, Any]:
        return {"s": self._one_penalty}

    def _links(self, rows: NewRows, penalties: Floats) -> Floats:
        beta, blocks = (
            self.path.at(penalties),
            plain_columns(self.design, rows.matrix).blocks(written_out=True),
        )
        links: Floats = join_over(blocks, lambda block: block.to_array() @ beta[:, 1:].T + beta[:, 0])
        if rows.lacks_level is not None:
            links[rows.lacks_level] = np.nan
        return links

    def block_means(self, rows: NewRows) -> Floats:
        return mean_of(self.family, self._links(rows, np.array([self._one_penalty]))[:, 0])

    @cached_property
    def fitted_means(self) -> Floats:
        """As the referee gives them: at the last penalty, or at `lambda_1se`."""
        return replace(self, asked=None).as_asked().block_means(self.encoded(None))

    def means(self, newdata: pd.DataFrame | None) -> Floats:
        return (
            floats_of(self.predict(type="response", s=self._one_penalty))
            if newdata is None
            else self.row_means(newdata)
        )

    @public
    def coefficients_at(self, s: Any = None, exact: bool = False) -> Any:
        fit, penalties = self._through(s) if flag("exact", exact) else self, self.penalties(s)
        beta = fit.path.at(penalties)
        return (
            NamedNumbers(beta[0], self.names)
            if len(beta) == 1
            else NumberFrame(beta.T, self.names, self._headings(s))
        )

    @property
    def coefficients(self) -> Any:
        return self.coefficients_at()

    def _headings(self, s: Any) -> list[str]:
        return [f"s{place}" if s is None else f"s={each:.7g}" for place, each in enumerate(self.penalties(s))]

    @public
    def predict(
        self,
        newdata: Any = None,
        type: str | None = None,
        s: Any = None,
        exact: bool = False,
        newx: Any = None,
    ) -> Any:
        """A Series for one penalty, and a column for each of several."""
        types = ("link", "response", "coefficients", "nonzero", *(("class", "prob") if self.classes else ()))
        wanted, penalties = choice("type", type or "link", types), self.penalties(s)
        if wanted in ("coefficients", "nonzero"):
            beta = self.coefficients_at(s, exact)
            if wanted == "nonzero" and len(penalties) > 1:
                raise ArgumentError('type="nonzero" needs one penalty, as s.')
            return beta if wanted == "coefficients" else beta.index[1:][beta.iloc[1:] != 0].tolist()
        fit, table = (
            self._through(s) if flag("exact", exact) else self,
            new_columns(self.design, newdata if newx is None else newx, "newx"),
        )
        values = fit._links(self.encoded(table), penalties)
        if fit.r_model is not None and table is not None and (known := ~np.isnan(values[:, 0])).any():
            values[known] = predict_in_r(fit.r_model, self, table[known], s=penalties, type="link")[
                "fit"
            ].reshape(known.sum(), -1)
        values = values if wanted == "link" else mean_of(self.family, values)
        if wanted == "prob" and len(penalties) > 1:
            raise ArgumentError('type="prob" needs one penalty, as s. For several, use type="response".')
        if wanted in ("class", "prob"):
            parts = [self.classified(by_class(column), table, wanted) for column in values.T]
            return parts[0] if len(parts) == 1 else pd.concat(parts, axis=1, keys=self._headings(s))
        return (
            self.by_any_row(values[:, 0], table)
            if len(penalties) == 1
            else self.by_any_row(values, table, columns=self._headings(s))
        )

    def tidy(
        self, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
    ) -> pd.DataFrame:
        if conf_int or exponentiate:
            raise self.lacks("tidy with conf_int or exponentiate")
        return NumberFrame(self._tidy_columns())

    def _tidy_columns(self) -> dict[str, Any]:
        if self.asked is not None:
            return {"term": self.names, "estimate": self.coefficients.to_numpy(), "penalty": self.asked}
        terms, steps = np.nonzero(self.path.coefficients.T)
        figures = {
            "estimate": self.path.coefficients[steps, terms],
            "lambda": self.lambda_[steps],
            "dev.ratio": self.dev_ratio[steps],
        }
        return {"term": np.array(self.names)[terms], "step": steps + 1, **figures}

    def glance(self) -> pd.DataFrame:
        return NumberFrame({"nulldev": [self.nulldev], "nobs": self.rows})

    def key_figures(self) -> "dict[str, pd.Series[float]]":
        steps = range(1, len(self.path.penalties) + 1)
        return {
            "Penalty": labelled(self.lambda_, steps),
            "Deviance explained": labelled(self.dev_ratio, steps),
            "Coefficient": labelled(self.path.coefficients.T, self.names, steps),
        }

    def stored_numbers(self) -> dict[str, Any]:
        settings = {
            name: value for name, value in self.request.settings.arguments().items() if name != "foldid"
        }
        return {"settings": settings, "rows": self.rows, **vars(self.path)}


@dataclass(frozen=True, eq=False, repr=False)
class CvGlmnet(Glmnet):
    """A path of penalties and the cross-validated error of each, from `cv_glmnet`."""

    validation: Validation

    __str__ = describe_validation
    plot = plot_validation  # type: ignore[assignment]

    @property
    def lambda_min(self) -> float:
        return float(self.path.penalties[self.validation.chosen[0]])

    @property
    def lambda_1se(self) -> float:
        return float(self.path.penalties[self.validation.chosen[1]])

    @property
    def cvm(self) -> Floats:
        return self.validation.means.copy()

    @property
    def cvsd(self) -> Floats:
        return self.validation.errors.copy()

    @property
    def name(self) -> str:
        return MEASURES[self.family][self.validation.measure]

    @property
    def nzero(self) -> Any:
        return self.df

    @property
    def glmnet_fit(self) -> Glmnet:
        request = self._path_request(self.request.settings.given)
        return Glmnet(
            request, self.design, self.training_frame, self.engine, self.classes, self.path, self.rows
        )

    def penalties(self, s: Any) -> Floats:
        if isinstance(s, str) or (s is None and self.asked is None):
            name = choice("s", (s or "lambda.1se").replace("_", "."), ("lambda.1se", "lambda.min"))
            s = self.lambda_min if name == "lambda.min" else self.lambda_1se
        return super().penalties(s)

    def _tidy_columns(self) -> dict[str, Any]:
        bounds = {"conf.low": self.cvm - self.cvsd, "conf.high": self.cvm + self.cvsd}
        return {
            "lambda": self.lambda_,
            "estimate": self.cvm,
            "std.error": self.cvsd,
            **bounds,
            "nzero": self.df,
        }

    def glance(self) -> pd.DataFrame:
        return NumberFrame(
            {"lambda.min": [self.lambda_min], "lambda.1se": self.lambda_1se, "nobs": self.rows}
        )

    def key_figures(self) -> "dict[str, pd.Series[float]]":
        errors = labelled([self.cvm, self.cvsd], ["cvm", "cvsd"], range(1, len(self.cvm) + 1))
        return super().key_figures() | {"Cross-validation": errors}

    def stored_numbers(self) -> dict[str, Any]:
        return super().stored_numbers() | vars(self.validation)
