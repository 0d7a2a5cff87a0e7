"""The R code in a script, an R Markdown file or a Quarto file, with its lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pystats.errors import DataError
from pystats.formula.syntax import quote

_DOCUMENTS = (".rmd", ".qmd", ".rmarkdown")
_MOST_BYTES = 20_000_000

_OPENING = re.compile(r"(?P<indent>[\t >]*)(?P<fence>`{3,})\s*\{(?P<engine>\w+)(?P<header>[ ,].*)?\}\s*")
_LABEL = re.compile(r"^[\s,]*(?:[^=,]*(?:,|$)|[^=,\s]+\s+(?=[\w.]+\s*=))?")
_YAML_OPTION = re.compile(r"#\|\s?(eval|error|engine|child|code|file|ref[.-]label):\s*(.*?)\s*(?:\s#.*)?")
_R_OPTION = re.compile(r"#\|.*?\b((?:eval|error)\s*=\s*[^,]+).*")
_INLINE = re.compile(r"(?<!`)`(?:r|\{r\})[ #]([^`]+)`")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_SETTINGS = re.compile(r"^( *)(?:execute|opts_chunk):.*\n((?:\1 +.*\n)*)", re.MULTILINE)
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class Block:
    line: int
    code: str
    options: str | None = None
    """A chunk's options, as the arguments of an R call."""


@dataclass(frozen=True)
class Source:
    path: Path
    blocks: list[Block]
    is_document: bool = False
    defaults: dict[str, bool] = field(default_factory=dict)
    """`eval` and `error`, where the front matter sets them for every chunk."""
    has_params: bool = False


def read_source(path: Path) -> Source:
    if path.is_dir():
        raise DataError(f"{path} is a folder. Name one .R, .Rmd or .qmd file.")
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise DataError(f"{path} is larger than {_MOST_BYTES // 10**6} MB, the limit for a script.")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from None
    if "\0" in text:
        raise DataError(f"{path} is not UTF-8 text. Name an .R, .Rmd or .qmd file saved as UTF-8.")
    if path.suffix.lower() not in _DOCUMENTS:
        return Source(path, [Block(1, text)])
    front = found[1] if (found := _FRONT_MATTER.match(text)) else ""
    settings = "".join(section for _, section in _SETTINGS.findall(front))
    defaults = {
        name: _TRUTH[value.lower()]
        for name, value in re.findall(r"^ +(eval|error): *(\w+)", settings, re.MULTILINE)
        if value.lower() in _TRUTH
    }
    has_params = any(line.startswith("params:") for line in front.split("\n"))
    return Source(path, list(_blocks(text.split("\n"))), True, defaults, has_params)


def _blocks(lines: list[str]) -> Iterator[Block]:
    place = 0
    while place < len(lines):
        opening = _OPENING.fullmatch(lines[place])
        place += 1
        if opening is None:
            yield from (Block(place, code) for code in _INLINE.findall(lines[place - 1]))
            continue
        first = place
        while place < len(lines) and not _ends_chunk(lines[place], opening):
            place += 1
        if opening["engine"] in ("r", "R"):
            indent = opening["indent"]
            body = [line.removeprefix(indent).removeprefix(indent.rstrip()) for line in lines[first:place]]
            yield _chunk(first + 1, opening["header"] or "", body)


def _ends_chunk(line: str, opening: re.Match[str]) -> bool:
    """As in knitr, a chunk that was left open ends where the next begins."""
    following = _OPENING.fullmatch(line)
    return line.strip("\t >") == opening["fence"] or bool(
        following and following["fence"] == opening["fence"]
    )


def _chunk(line: int, header: str, body: list[str]) -> Block:
    options = [_LABEL.sub("", header, count=1).strip(" ,")]
    for text in body:
        if not text.startswith("#|"):
            break
        if found := _YAML_OPTION.fullmatch(text):
            options.append(f"{found[1].replace('-', '.')} = {_r_value(found[2])}")
        elif found := _R_OPTION.fullmatch(text):
            options.append(found[1])
    if any(re.fullmatch(r"\s*<<.+>>\s*", text) for text in body):
        options.append("ref.label = TRUE")
    return Block(line, "\n".join(body), ", ".join(filter(None, options)))


def _r_value(yaml: str) -> str:
    if yaml.startswith("!expr"):
        code = yaml.removeprefix("!expr").strip()
        return code[1:-1] if code[:1] in ("'", '"') else code
    if re.fullmatch(r"\[[-\d, ]*\]", yaml):
        return f"c({yaml[1:-1]})"
    word = yaml.strip("'\"")
    return str(_TRUTH[word.lower()]).upper() if word.lower() in _TRUTH else quote(word)
