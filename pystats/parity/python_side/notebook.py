"""The Python code in a Jupyter notebook."""

import json
import re
from pathlib import Path

from pystats.errors import DataError
from pystats.parity.process import script_text

_MOST_BYTES = 500_000_000  # Pictures make a notebook large.
_RUNS_ITS_CELL = ("%%time", "%%timeit", "%%capture")
_MAGIC = re.compile(r"^([ \t]*)(?:%time(?:it)? +(.*)|(?:\w+ *= *)?[%!].*|\?.*|[\w.]+\?\??)$", re.MULTILINE)


def code_cells(path: Path) -> dict[int, str]:
    """By their number among all the cells, from 1."""
    text = script_text(path, ".py or .ipynb", _MOST_BYTES)
    try:
        cells = enumerate(json.loads(text)["cells"], 1)
        return {number: "".join(cell["source"]) for number, cell in cells if cell["cell_type"] == "code"}
    except (ValueError, LookupError, TypeError, RecursionError):
        raise DataError(f"{path} is not a Jupyter notebook, or is damaged.") from None


def without_magics(code: str) -> str:
    """Jupyter's own commands are passed over, and the code after %time is kept."""
    if code.lstrip().startswith("%%") and not code.lstrip().startswith(_RUNS_ITS_CELL):
        return ""
    return _MAGIC.sub(lambda line: line[1] + (line[2] or "pass"), code)
