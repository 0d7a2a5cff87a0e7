"""A fitted `lda` or `qda`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pystats.base.arguments import public
from pystats.base.arrays import Floats, Ints
from pystats.base.factors import level_label
from pystats.base.hints import choice
from pystats.base.threads import join_over
from pystats.formula.newdata import NewRows
from pystats.model.columns import column_names, new_columns
from pystats.model.learner import Learner, labelled, plain_columns
from pystats.model.probabilities import from_log_scores
from pystats.models.discriminant.picture import plot_discriminants
from pystats.printing.calls import call_text
from pystats.printing.frames import NamedNumbers, NumberFrame
from pystats.rng.ties import largest_column

_TIED = 1e-5


@dataclass(frozen=True, eq=False, repr=False)
class Discriminant(Learner):
    classes: list[Any]
    sizes: Ints
    shares: Floats
    centres: Floats
    rotation: Floats

    def log_densities(self, x: Floats) -> Floats:
        """A row for each class, up to a constant. A row of `x` is a column of the model."""
        raise NotImplementedError

    @property
    def prior(self) -> "pd.Series[float]":
        return NamedNumbers(self.shares, self.classes, copy=True)

    @property
    def counts(self) -> "pd.Series[int]":
        return pd.Series(self.sizes, self.classes, copy=True)

    @property
    def group_means(self) -> pd.DataFrame:
        """R's `means`."""
        return NumberFrame(self.centres, self.classes, column_names(self.design), copy=True)

    @property
    def nobs(self) -> int:
        return int(self.sizes.sum())

    def _over_blocks(self, rows: NewRows, compute: Any) -> Floats:
        blocks = plain_columns(self.design, rows.matrix).blocks(written_out=True)
        return np.asarray(join_over(blocks, lambda block: compute(block.to_array().T)))

    def block_means(self, rows: NewRows) -> Floats:
        return self._over_blocks(
            rows, lambda x: from_log_scores(self.log_densities(x) + np.log(self.shares)[:, None])
        )

    def class_codes(self, newdata: pd.DataFrame | NewRows) -> Ints:
        return largest_column(self.any_means(newdata), _TIED)

    def other_predictions(self, newdata: pd.DataFrame | None) -> dict[str, pd.DataFrame]:
        return {}

    @public
    def predict(self, newdata: Any = None, type: str | None = None) -> Any:
        """R's list, as a frame: `["class"]`, `["posterior"]` and, for lda, `["x"]`. A `type` gives one part."""
        wanted = choice(
            "type", {"prob": "posterior"}.get(type or "", type or "all"), ("all", "class", "posterior")
        )
        table = new_columns(self.design, newdata)
        probabilities = self.row_means(table)
        codes = largest_column(probabilities, _TIED)  # R draws for ties whichever part is used.
        if wanted == "class":
            return self.as_classes(codes, table)
        posterior = self.classified(probabilities, table, "prob")
        if wanted == "posterior":
            return posterior
        parts = {"class": self.as_classes(codes, table).to_frame(""), "posterior": posterior}
        return pd.concat(parts | self.other_predictions(table), axis=1)

    def key_figures(self) -> "dict[str, pd.Series[float]]":
        return {
            "Prior": labelled(self.shares, self.classes),
            "Mean": labelled(self.centres, self.classes, column_names(self.design)),
        }

    def stored_numbers(self) -> dict[str, Any]:
        numbers = {name: getattr(self, name) for name in ("sizes", "shares", "centres", "rotation")}
        return numbers | {"settings": self.request.settings.arguments()}

    def __str__(self) -> str:
        arguments = {
            "" if name == "formula" else name: code for name, code in self.request.r_arguments().items()
        }
        return (
            f"Call:\n{call_text(self.request.kind, arguments)}\n\n"
            f"Prior probabilities of groups:\n{self.prior.rename(level_label)!r}\n\nGroup means:\n{self.group_means!r}"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Lda(Discriminant):
    """Linear discriminant analysis, from `lda`."""

    svd: Floats
    """For each discriminant, the spread between the classes over that within them."""

    plot = plot_discriminants

    @property
    def scaling(self) -> pd.DataFrame:
        return NumberFrame(
            self.rotation,
            column_names(self.design),
            [f"LD{place + 1}" for place in range(len(self.svd))],
            copy=True,
        )

    coefficients = scaling

    def scores(self, x: Floats) -> Floats:
        return np.asarray(self.rotation.T @ (x - (self.shares @ self.centres)[:, None]))

    def log_densities(self, x: Floats) -> Floats:
        centres = self.scores(self.centres.T)
        return np.asarray(centres.T @ self.scores(x) - np.square(centres).sum(axis=0)[:, None] / 2)

    def other_predictions(self, newdata: pd.DataFrame | None) -> dict[str, pd.DataFrame]:
        rows = self.encoded(newdata)
        scores = self._over_blocks(rows, lambda x: self.scores(x).T)
        if rows.lacks_level is not None:
            scores[rows.lacks_level] = np.nan
        return {"x": self.by_any_row(scores, newdata, columns=self.scaling.columns)}

    def key_figures(self) -> "dict[str, pd.Series[float]]":
        sizes = labelled(np.abs(self.rotation), column_names(self.design), list(self.scaling))
        return super().key_figures() | {
            "Size of coefficient": sizes,
            "Singular value": labelled(self.svd, list(self.scaling)),
        }

    def stored_numbers(self) -> dict[str, Any]:
        return super().stored_numbers() | {"svd": self.svd}

    def __str__(self) -> str:
        text = f"{super().__str__()}\n\nCoefficients of linear discriminants:\n{self.scaling!r}"
        trace = NamedNumbers(np.round(self.svd**2 / (self.svd**2).sum(), 4), self.scaling.columns)
        return f"{text}\n\nProportion of trace:\n{trace!r}" if len(trace) > 1 else text


class Qda(Discriminant):
    """Quadratic discriminant analysis, from `qda`."""

    @property
    def ldet(self) -> Floats:
        """The log-determinant of each class's covariance."""
        return np.asarray(-2 * np.log(np.abs(self.rotation.diagonal(axis1=1, axis2=2))).sum(axis=1))

    def log_densities(self, x: Floats) -> Floats:
        sphered = (
            turn.T @ (x - centre[:, None]) for turn, centre in zip(self.rotation, self.centres, strict=True)
        )
        return np.asarray(
            (np.array([np.einsum("ij,ij->j", z, z) for z in sphered]) + self.ldet[:, None]) / -2
        )

    def key_figures(self) -> "dict[str, pd.Series[float]]":
        return super().key_figures() | {"Log-determinant": labelled(self.ldet, self.classes)}
