"""The methods that add a step. Each gives a new recipe. With `skip=True` a step is only for the training rows."""

import math
from collections.abc import Sequence
from typing import Any, Self

from pystats.base.arguments import public
from pystats.errors import ArgumentError
from pystats.pipelines.parameters import Tunable
from pystats.pipelines.recipes.selectors import Selection


class Steps:
    def _with_step(self, name: str, columns: Sequence[Selection], skip: bool, /, **options: Any) -> Self:
        raise NotImplementedError

    @public
    def step_dummy(
        self, *columns: Selection, one_hot: bool = False, keep_original_cols: bool = False, skip: bool = False
    ) -> Self:
        """A column of 0 and 1 for each level but the first, or with `one_hot` for all."""
        return self._with_step("dummy", columns, skip, one_hot=one_hot, keep_original_cols=keep_original_cols)

    @public
    def step_zv(self, *columns: Selection, skip: bool = False) -> Self:
        """Drop columns that have one value."""
        return self._with_step("zv", columns, skip)

    @public
    def step_nzv(
        self,
        *columns: Selection,
        freq_cut: float | Tunable = 19,
        unique_cut: float | Tunable = 10,
        skip: bool = False,
    ) -> Self:
        """Drop columns that have few values, one of which is far commoner than the next."""
        return self._with_step("nzv", columns, skip, freq_cut=freq_cut, unique_cut=unique_cut)

    @public
    def step_normalize(self, *columns: Selection, skip: bool = False) -> Self:
        """Subtract the mean, and divide by the standard deviation."""
        return self._with_step("normalize", columns, skip)

    @public
    def step_center(self, *columns: Selection, skip: bool = False) -> Self:
        """Subtract the mean."""
        return self._with_step("center", columns, skip)

    @public
    def step_scale(self, *columns: Selection, factor: float = 1, skip: bool = False) -> Self:
        """Divide by `factor` standard deviations."""
        return self._with_step("scale", columns, skip, factor=factor)

    @public
    def step_log(
        self,
        *columns: Selection,
        base: float = math.e,
        offset: float = 0,
        signed: bool = False,
        skip: bool = False,
    ) -> Self:
        """Take logs, after adding `offset`."""
        return self._with_step("log", columns, skip, base=base, offset=offset, signed=signed)

    @public
    def step_poly(
        self,
        *columns: Selection,
        degree: int | Tunable = 2,
        raw: bool = False,
        keep_original_cols: bool = False,
        skip: bool = False,
    ) -> Self:
        """Orthogonal polynomials, or with `raw` plain powers."""
        return self._with_step(
            "poly", columns, skip, degree=degree, raw=raw, keep_original_cols=keep_original_cols
        )

    @public
    def step_ns(
        self,
        *columns: Selection,
        deg_free: int | Tunable = 2,
        keep_original_cols: bool = False,
        skip: bool = False,
    ) -> Self:
        """Natural splines."""
        return self._with_step("ns", columns, skip, deg_free=deg_free, keep_original_cols=keep_original_cols)

    @public
    def step_bs(
        self,
        *columns: Selection,
        deg_free: int | Tunable | None = None,
        degree: int | Tunable = 3,
        keep_original_cols: bool = False,
        skip: bool = False,
    ) -> Self:
        """B-splines."""
        return self._with_step(
            "bs", columns, skip, deg_free=deg_free, degree=degree, keep_original_cols=keep_original_cols
        )

    @public
    def step_cut(
        self,
        *columns: Selection,
        breaks: float | Sequence[float],
        include_outside_range: bool = False,
        skip: bool = False,
    ) -> Self:
        """Make a factor of intervals."""
        return self._with_step(
            "cut", columns, skip, breaks=breaks, include_outside_range=include_outside_range
        )

    @public
    def step_other(
        self, *columns: Selection, threshold: float | Tunable = 0.05, other: str = "other", skip: bool = False
    ) -> Self:
        """Pool the levels that have under `threshold` of the rows: a share, or from 1 a count."""
        return self._with_step("other", columns, skip, threshold=threshold, other=other)

    @public
    def step_novel(self, *columns: Selection, new_level: str = "new", skip: bool = False) -> Self:
        """Add a level for values that training did not have."""
        return self._with_step("novel", columns, skip, new_level=new_level)

    @public
    def step_unknown(self, *columns: Selection, new_level: str = "unknown", skip: bool = False) -> Self:
        """Add a level for missing values."""
        return self._with_step("unknown", columns, skip, new_level=new_level)

    @public
    def step_corr(
        self,
        *columns: Selection,
        threshold: float | Tunable = 0.9,
        use: str = "pairwise.complete.obs",
        method: str = "pearson",
        skip: bool = False,
    ) -> Self:
        """Drop one of each pair of columns whose correlation is beyond `threshold`."""
        return self._with_step("corr", columns, skip, threshold=threshold, use=use, method=method)

    @public
    def step_pca(
        self,
        *columns: Selection,
        num_comp: int | Tunable = 5,
        threshold: float | Tunable | None = None,
        prefix: str = "PC",
        keep_original_cols: bool = False,
        skip: bool = False,
    ) -> Self:
        """Principal components. As in R, the columns are not centred first."""
        return self._with_step(
            "pca",
            columns,
            skip,
            num_comp=num_comp,
            threshold=threshold,
            prefix=prefix,
            keep_original_cols=keep_original_cols,
        )

    @public
    def step_date(
        self,
        *columns: Selection,
        features: str | Sequence[str] = ("dow", "month", "year"),
        label: bool = True,
        ordinal: bool = False,
        keep_original_cols: bool = True,
        skip: bool = False,
    ) -> Self:
        """Parts of a date: "dow", "month", "year", "doy", "mday", "week", "quarter" or "semester"."""
        return self._with_step(
            "date",
            columns,
            skip,
            features=features,
            label=label,
            ordinal=ordinal,
            keep_original_cols=keep_original_cols,
        )

    @public
    def step_rm(self, *columns: Selection, skip: bool = False) -> Self:
        """Drop columns."""
        return self._with_step("rm", columns, skip)

    @public
    def step_impute_mean(self, *columns: Selection, trim: float = 0, skip: bool = False) -> Self:
        """Fill in the mean, without the `trim` share of each tail."""
        return self._with_step("impute_mean", columns, skip, trim=trim)

    @public
    def step_impute_median(self, *columns: Selection, skip: bool = False) -> Self:
        """Fill in the median."""
        return self._with_step("impute_median", columns, skip)

    @public
    def step_impute_mode(self, *columns: Selection, skip: bool = False) -> Self:
        """Fill in the commonest level. A tie is drawn at random."""
        return self._with_step("impute_mode", columns, skip)

    @public
    def step_impute_linear(
        self, *columns: Selection, impute_with: Selection | None = None, skip: bool = False
    ) -> Self:
        """Fill in the prediction of a linear model, by default of all the other predictors."""
        return self._with_step("impute_linear", columns, skip, impute_with=impute_with)

    @public
    def step_interact(self, terms: str, *, sep: str = "_x_", skip: bool = False) -> Self:
        """Products of columns, from a formula such as "~ age:starts_with('job_')"."""
        if not isinstance(terms, str):
            raise ArgumentError('terms must be a formula as text, such as "~ a:b".')
        return self._with_step("interact", (), skip, terms=terms.strip().removeprefix("~").strip(), sep=sep)

    def step_mutate(self, /, *, skip: bool = False, **expressions: str) -> Self:
        """New or changed columns, each from R code as in a formula: `step_mutate(ratio="a / b")`."""
        if not all(isinstance(code, str) for code in expressions.values()):
            raise ArgumentError('step_mutate takes R code as text, as in step_mutate(ratio="a / b").')
        return self._with_step("mutate", (), skip, expressions=expressions)
