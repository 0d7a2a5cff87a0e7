"""What every JSON file of ours has around its content: a format, a version and a checksum."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pystats.errors import DataError, PystatsError


def digest(content: Any) -> str:
    """Of the values, so that other spacing or another order of keys is no damage."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def seal(format: str, version: int, key: str, content: Any) -> dict[str, Any]:
    return {"format": format, "version": version, "sha256": digest(content), key: content}


@contextmanager
def read_sealed(path: Path, format: str, version: int, key: str, writer: str) -> Iterator[Any]:
    """Yield the content. A failure to make sense of it becomes an error that names the file."""
    try:
        whole = json.loads(path.read_bytes())
        if not isinstance(whole, dict) or whole.get("format") != format:
            raise DataError(f"It is not from {writer}.")
        if whole["version"] not in range(1, version + 1):
            raise DataError(
                f"Its format is version {whole['version']!r:.20}, and this pystats reads up to version {version}. "
                "Upgrade to a newer pystats."
            )
        if whole["sha256"] != digest(whole[key]):
            raise DataError("It is damaged: its contents have changed since it was written.")
        yield whole[key]
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror or error}.") from None
    except PystatsError as error:
        raise DataError(f"Cannot read {path}. {error}") from None
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
        # The file decides the shape of every part, so any of them may be absent or malformed.
        raise DataError(f"Cannot read {path}. It is damaged, cut short, or not from {writer}.") from error
