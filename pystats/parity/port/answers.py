"""R's steps in a file, so that a port can be checked where there is no R."""

import hashlib
import json
import os
from pathlib import Path

from pystats.base.atomic import atomic_path
from pystats.errors import DataError
from pystats.io.json.envelope import read_sealed, seal
from pystats.parity.port.steps import Recording, as_json, from_json

_FORMAT, _VERSION = "pystats answers", 2


def script_digest(script: Path) -> str:
    """Git may change the line ends."""
    return hashlib.sha256(script.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def check_target(path: Path) -> None:
    if path.suffix.lower() != ".json":
        raise DataError(f"Answers go in a .json file, not {path.name}.")
    if path.exists() and (path.is_dir() or json.dumps(_FORMAT).encode() not in path.read_bytes()[:100]):
        raise DataError(f"{path} exists, and does not hold recorded answers. Name another file.")


def write_answers(recording: Recording, script: Path, digest: str, path: Path) -> None:
    content = {
        "script": Path(os.path.relpath(script.resolve(), path.resolve().parent)).as_posix(),
        "script_sha256": digest,
        "steps": list(map(as_json, recording.steps)),
        "problems": recording.problems,
        "notes": recording.notes,
    }
    with atomic_path(path) as scratch:
        scratch.write_text(json.dumps(seal(_FORMAT, _VERSION, "answers", content)) + "\n", encoding="utf-8")


def read_answers(path: Path) -> Recording:
    with read_sealed(path, _FORMAT, _VERSION, "answers", "pystats check --record") as content:
        recording = Recording(list(map(from_json, content["steps"])), content["problems"], content["notes"])
        named, digest = Path(content["script"]), content["script_sha256"]
    for script in (path.parent / named.name, path.parent / named):
        if script.is_file() and script_digest(script) != digest:
            raise DataError(
                f"{script} has changed since {path} was recorded. "
                f"Record it again: pystats check {script} --record {path}"
            )
    return recording
