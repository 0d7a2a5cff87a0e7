"""Upper-tail probabilities; NaN where a test has no degrees of freedom."""

from typing import Any

import numpy as np
from scipy import special


def two_sided(statistic: Any, df: float) -> Any:
    """Normal where `df` is infinite, else Student's t."""
    return 2 * (special.ndtr(-np.abs(statistic)) if np.isinf(df) else special.stdtr(df, -np.abs(statistic)))


def chi_squared_tail(statistic: Any, df: Any) -> Any:
    return np.where((df > 0) & (statistic >= 0), special.chdtrc(df, statistic), np.nan)


def f_tail(statistic: Any, df: Any, residual_df: Any) -> Any:
    known_scale = chi_squared_tail(statistic * df, df)
    return np.where(
        np.isinf(residual_df),
        known_scale,
        np.where(df > 0, special.fdtrc(df, residual_df, statistic), np.nan),
    )
