"""Column names as R makes them."""

import unicodedata
from collections.abc import Sequence

_RESERVED = frozenset(
    {"if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE", "NULL"}
    | {"Inf", "NaN", "NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_"}
)


def make_name(text: str) -> str:
    """R's `make.names` of one name."""
    starts_well = text[:1].isalpha() or (text[:1] == "." and not text[1:2].isdecimal())
    name = "".join(letter if _is_allowed(letter) else "." for letter in (text if starts_well else f"X{text}"))
    return f"{name}." if name in _RESERVED else name


def _is_allowed(letter: str) -> bool:
    is_vowel_sign = letter > "\u036f" and unicodedata.category(letter) in ("Mn", "Mc")
    return letter.isalpha() or letter.isdecimal() or letter in "._" or is_vowel_sign


def make_names(texts: Sequence[str]) -> list[str]:
    """R's `make.names(unique = TRUE)`."""
    names = [make_name(text) for text in texts]
    taken, seen = set(names), dict[str, int]()
    # Names that needed no mending have the first claim.
    for place in sorted(range(len(names)), key=lambda place: names[place] != texts[place]):
        name = names[place]
        if name not in seen:
            seen[name] = 1
            continue
        while f"{name}.{seen[name]}" in taken:
            seen[name] += 1
        names[place] = f"{name}.{seen[name]}"
        taken.add(names[place])
    return names
