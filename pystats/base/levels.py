"""The order of a factor's levels."""

from collections.abc import Iterable, Sequence
from typing import Any

from pystats.base.collation import sort_text
from pystats.base.hints import listing
from pystats.errors import DataError


def sort_levels(values: Iterable[Any]) -> list[Any]:
    """Distinct values in the order that R's `factor` gives them."""
    distinct = list(values)
    texts = [value for value in distinct if isinstance(value, str)]
    if len(texts) == len(distinct):
        return sort_text(texts)
    try:
        return sorted(distinct)
    except TypeError:
        mixed = listing([*texts[:2], *[value for value in distinct if not isinstance(value, str)][:2]])
        raise DataError(f"The values mix text and other types ({mixed}). Convert them to one type.") from None


def common_levels(parts: Sequence[Sequence[Any]]) -> list[Any]:
    """For a Dask column whose categories are unknown, from those of its partitions.

    Partitions that all have one order, other than the one that pandas makes up, were given it on purpose.
    """
    first = list(parts[0])
    if all(list(part) == first for part in parts) and first != sorted(first):
        return first
    return sort_levels({level for part in parts for level in part})
