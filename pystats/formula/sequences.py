"""The short vectors that a formula may make, as for the breaks of `cut`."""

import numpy as np

from pystats.base.summaries import quantiles
from pystats.formula.values import Numeric, Value, ValueProblem, numbers, scalar

_LONGEST = 100_000
_QUARTILES = Numeric(np.linspace(0, 1, 5))


def seq(
    from_: Value | None = None,
    to: Value | None = None,
    by: Value | None = None,
    length_out: Value | None = None,
) -> Numeric:
    given = {"from": from_, "to": to, "by": by, "length.out": length_out}
    first, last, step, count = (
        None if value is None else scalar(value, name) for name, value in given.items()
    )
    if first is None or (last, count) == (None, None) or None not in (last, step, count):
        raise ValueProblem("seq needs from, and then to, or two of to, by and length.out")
    if count is None:
        assert last is not None
        step = (1 if last >= first else -1) if step is None else step
        if not step or (last - first) / step < 0:
            raise ValueProblem("seq's by must lead from its first value to its last")
        count = np.floor((last - first) / step + 1e-10) + 1
    if not 1 <= (count := np.ceil(count)) <= _LONGEST:
        raise ValueProblem(f"a sequence may have from 1 to {_LONGEST:,} values")
    if step is None and last is not None:
        return Numeric(np.linspace(first, last, int(count)))
    values = first + np.arange(count) * (1.0 if step is None else step)
    return Numeric(values if last is None else np.clip(values, min(first, last), max(first, last)))


def quantile(
    x: Value, probs: Value = _QUARTILES, na_rm: Value | float = False, names: Value | float = True
) -> Numeric:
    values, shares = numbers(x), numbers(probs)
    known = np.sort(values[~np.isnan(values)])
    if not len(known) or (len(known) < len(values) and not scalar(na_rm, "na.rm")):
        raise ValueProblem("quantile allows no missing values unless na.rm = TRUE")
    if not ((shares >= 0) & (shares <= 1)).all():
        raise ValueProblem("probs must lie between 0 and 1")
    return Numeric(quantiles(known, shares))
