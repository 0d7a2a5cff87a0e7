"""Text columns that would give another model than their author means."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from pystats.base.spelling import plain_number, spelling_key
from pystats.io.tables.cells import Cells, Texts, matches, shown
from pystats.io.tables.numerals import NUMBER, with_point
from pystats.io.tables.options import Options

_MISSING_OR_ZERO = r"(?i)[-–—_]+|n\.?d\.?|none|nil|tbd"
_WITH_UNIT = r"[-+]?\d[\d.,]* ?[\pL°µ/²³]{1,12}\.?"
FEW = 10
_MOST_LEVELS = 1000
_SAMPLE_VALUES = 2000


@dataclass(frozen=True)
class Doubt:
    column: str
    message: str
    certain: bool = False
    """Whether no clean file is likely to look like this."""


def _as_classes(name: str, options: Options) -> str:
    return f"If each value is meant as a class, pass {options.cure('col_classes', {name: 'factor'})}."


def number_doubt(name: str, bare: Texts, dec: str, cells: Cells, options: Options) -> Doubt | None:
    spoiled = _spoiled_numbers(name, bare, dec, cells, options)
    return Doubt(name, f"{spoiled[0]} {_as_classes(name, options)}", spoiled[1]) if spoiled else None


def date_doubt(name: str, value: str, where: str, options: Options) -> Doubt:
    return Doubt(
        name,
        f"Column {name!r} looks like dates, but {where} holds {shown(value)}, which is not one certain date. "
        f"Write dates as in 2024-01-31. {_as_classes(name, options)}",
    )


def spelling_doubt(name: str, texts: Texts, cells: Cells, options: Options) -> Doubt | None:
    if not (groups := _spellings(texts)):
        return None
    rare = groups[0][-1]
    return Doubt(
        name,
        f"Column {name!r} spells one value as {' and '.join(map(_visibly, groups[0][:4]))} "
        f"({cells.where(pc.index(texts, rare).as_py())}), which a model would take for different classes. "
        f"Pass {options.cure('merge_spellings', True)} to make them one. {_as_classes(name, options)}",
    )


def _visibly(value: str) -> str:
    return shown(value) if unicodedata.is_normalized("NFC", value) else ascii(value[:40])


def _spoiled_numbers(
    name: str, bare: Texts, dec: str, cells: Cells, options: Options
) -> tuple[str, bool] | None:
    """What keeps a column of numbers from being numeric, and whether that is beyond doubt."""
    tally = pc.value_counts(bare.drop_null())
    values, counts = tally.field("values"), tally.field("counts").to_numpy()
    plain = matches(with_point(values, dec), NUMBER)
    if plain.all():
        # Only a typed file, such as Parquet, can hold plain numbers as text.
        numeric = options.cure("col_classes", {name: "numeric"})
        stored = f"Column {name!r} holds numbers stored as text, so a model would take each for a class."
        return (f"{stored} Pass {numeric} to read them as numbers.", False) if len(values) > FEW else None
    strays = values.filter(~plain)[:_SAMPLE_VALUES]
    stray_counts = counts[~plain][:_SAMPLE_VALUES]
    other_dec = "," if dec == "." else "."
    tallied = dict(zip(strays.to_pylist(), stray_counts.tolist(), strict=True))
    displayed = [text for text in tallied if plain_number(text, dec) or plain_number(text, other_dec)]
    is_displayed = set(displayed)
    words = [text for text in tallied if text not in is_displayed]
    word_share = (
        sum(tallied[word] for word in words) / stray_counts.sum() * counts[~plain].sum() / counts.sum()
    )
    only_markers = all(re.fullmatch(_MISSING_OR_ZERO, word) for word in words) and len(words) < len(values)

    def found(text: str) -> str:
        return f"Column {name!r} looks numeric, but {cells.where(pc.index(bare, text).as_py())} holds {shown(text)}"

    if not only_markers and (word_share > 0.5 or (len(words) > FEW and word_share > 0.1)):
        # Codes can be whole numbers too, but seldom decimals, or many numbers beside a word or two.
        decimals = matches(values.filter(plain), r".*[.,]\d+").sum()
        if plain.sum() > FEW and (len(words) <= 3 or decimals > len(words) / 2):
            return f"{found(words[0])}, so a model would take each number for a class.", False
        units = {re.sub(r"[-+\d., ]", "", word) for word in words}
        many = len(words) > FEW or (len(units) == 1 and len(words) == counts.sum() > 3)
        if many and len(units) <= 3 and matches(pa.array(words), _WITH_UNIT).all():
            return (
                f"{found(words[0])}, so a model would take each value for a class. Remove the units.",
                False,
            )
        return None
    # A few values that each come often, such as 0, 1, 2 and 3+, may well be classes.
    like_classes = len(values) <= FEW and stray_counts.min() >= max(3, 0.05 * counts.sum())
    if words:
        markers = list(dict.fromkeys([*options.na_strings, *words[:5]]))
        cure = f"Mend the cell, or pass {options.cure('na_strings', markers)} if it means missing."
        if (
            options.header is not False
            and cells.columns
            and words == [bare[0].as_py()]
            and tallied[words[0]] == 1
        ):
            cure += (
                f" If that {cells.unit} holds units, delete it. "
                f"If it is the header, pass {options.cure('skip', cells.lines[0] - 1)}."
            )
        return f"{found(words[0])}, so a model would take each number for a class. {cure}", not like_classes
    cures = []
    if all(plain_number(text, dec) for text in displayed):
        numeric = options.cure("col_classes", {name: "numeric"})
        cures.append(f"{numeric} to read it as {plain_number(displayed[0], dec)}")
    if all(plain_number(text, other_dec) for text in displayed) and any(
        other_dec in text for text in displayed
    ):
        cures.append(f"{options.cure('dec', other_dec)} if {other_dec!r} marks the decimals")
    cure = f"Pass {', or '.join(cures)}." if cures else "Write all its numbers in one way."
    return f"{found(displayed[0])}, so a model would take each number for a class. {cure}", not like_classes


def _spellings(texts: Texts) -> list[list[str]]:
    """The values that differ only in case, spaces, a full stop or Unicode form, the best spelling first."""
    tally = pc.value_counts(texts.drop_null())
    if len(tally) > _MOST_LEVELS:
        return []
    counts = dict(zip(tally.field("values").to_pylist(), tally.field("counts").to_pylist(), strict=True))
    groups = defaultdict(list)
    for value in sorted(counts, key=lambda value: (value != value.strip(), -counts[value])):
        groups[spelling_key(value)].append(value)
    return [group for group in groups.values() if len(group) > 1]


def with_one_spelling(texts: Texts) -> Texts:
    """Each value in its commonest spelling."""
    best = {value: group[0] for group in _spellings(texts) for value in group}
    if not best:
        return texts
    places = pc.index_in(texts, pa.array(list(best), texts.type))
    return pc.coalesce(pa.array(list(best.values()), texts.type).take(places), texts)
