"""The order in which a desktop R sorts text: Unicode's root collation, where a < A < b < B."""

from collections.abc import Callable, Iterable
from functools import cache


@cache
def _sort_key() -> Callable[[str], tuple[int, ...]]:
    from pyuca import Collator

    key: Callable[[str], tuple[int, ...]] = Collator().sort_key
    return key


def _plain_key(text: str) -> tuple[str, str]:
    return text.lower(), text.swapcase()


def sort_text(values: Iterable[str]) -> list[str]:
    """Sort as R's `sort` does."""
    texts = list(values)
    joined = "".join(texts).replace(" ", "0")
    # Letters, digits and spaces need no table, which spares most fits the time to load it.
    plain = joined.isascii() and joined.isalnum()
    return sorted(texts, key=_plain_key if plain else _sort_key())
