"""From a file's bytes to its text."""

import bz2
import gzip
import lzma
import re
import zlib
from pathlib import Path
from typing import Any

from pystats.errors import ArgumentError, DataError, warn
from pystats.io.tables.options import Options

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def read_text(path: Path, options: Options) -> str:
    import ftfy

    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            content: bytes = file.read()
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise DataError(f"{getattr(error, 'strerror', None) or error}.") from None
    asked = re.sub("(?i)-bom$", "", options.file_encoding or "")
    try:
        text, encoding = (content.decode(asked), asked) if asked else ftfy.guess_bytes(content)
    except LookupError:
        raise ArgumentError(f"{asked!r} is not an encoding. Some are utf-8, cp1252 and utf-16.") from None
    except UnicodeError:
        raise DataError(
            f"It is damaged, or not text in the {asked or 'utf-16'} encoding. Save it as CSV UTF-8."
        ) from None
    if not asked and not encoding.startswith("utf-8") and "\0" not in text:
        encoding = encoding.removeprefix("sloppy-")
        warn(
            f"{path.name} is not UTF-8, so it was read as {encoding}. If its letters look right, pass "
            f"{options.cure('file_encoding', encoding)} to say so. If not, pass the encoding that it has."
        )
    return text
