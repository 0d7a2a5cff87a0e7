"""What other programs write for a missing number."""

import pyarrow as pa
import pyarrow.compute as pc

from pystats.io.tables.cells import Texts, shown

# A dash, "none" and "nil" are not here, since they may mean zero.
_WORDS = ("na", "n/a", "n.a.", "n.a", "null", "(null)", "<na>", "missing", "unknown")
EXCEL_ERRORS = ("#N/A", "#NA", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!")
MARKERS = (
    *("?", "??", "???", ".", "..", "...", "*", "\\N", "NAN", "N/a"),
    *EXCEL_ERRORS,
    *(spell(word) for word in _WORDS for spell in (str.lower, str.upper, str.title)),
)


def markers_in(bare: Texts) -> dict[str, int]:
    """How often each marker occurs."""
    tally = pc.value_counts(bare.filter(pc.is_in(bare, pa.array(MARKERS, bare.type))))
    return dict(zip(tally.field("values").to_pylist(), tally.field("counts").to_pylist(), strict=True))


def counted(markers: dict[str, int]) -> str:
    return " and ".join(
        f"{shown(marker)} in {count:,} {'cell' if count == 1 else 'cells'}"
        for marker, count in markers.items()
    )
