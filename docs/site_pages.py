"""A MkDocs hook: adds the reference, and the pages that live outside docs/."""

import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files

import pystats
import rbridge

ROOT = Path(__file__).parent.parent
OUTSIDE = {"README.md": "index.md", "CHANGELOG.md": "changelog.md", "data/README.md": "data.md"}
# The reference groups the functions by the folder that they come from.
TOPICS = {
    "Tables and files": ("pystats.io", "pystats.base"),
    "Summaries, distributions and tests": ("pystats.stats",),
    "Random numbers and splits": ("pystats.rng", "pystats.resample"),
    "Fitting, and tests of linear models": ("pystats.models.",),
    "Verbs for every model": ("pystats.model.", "pystats.parity"),
    "Metrics and pictures": ("pystats.scoring", "pystats.plots"),
    "Specifications and resampling": ("pystats.pipelines",),
    "rbridge": ("rbridge",),
}


def reference() -> str:
    entries: dict[str, list[str]] = {topic: [] for topic in TOPICS}
    for package in (pystats, rbridge):
        for name in sorted(package.__all__, key=str.lower):
            function = getattr(package, name)
            if not isinstance(function, type):
                [topic] = [
                    topic for topic, folders in TOPICS.items() if function.__module__.startswith(folders)
                ]
                entries[topic].append(f"::: {package.__name__}.{name}\n    options: {{heading_level: 3}}")
    return "\n\n".join(
        ["# Reference", *(f"## {topic}\n\n" + "\n\n".join(entries[topic]) for topic in TOPICS)]
    )


def on_files(files: Files, config: Any) -> Files:
    files.append(File.generated(config, "reference.md", content=reference()))
    for source, page in OUTSIDE.items():
        files.append(File.generated(config, page, abs_src_path=str(ROOT / source)))
    return files


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    """Links are written for the repository. One to a file that is not on the site becomes plain text."""
    folder = Path(page.file.abs_src_path or ROOT).parent

    def on_site(link: re.Match[str]) -> str:
        target = (folder / link[2]).resolve().relative_to(ROOT.resolve()).as_posix()
        address = target.removeprefix("docs/") if target.startswith("docs/") else OUTSIDE.get(target)
        return f"[{link[1]}]({address}{link[3]})" if address else link[1]

    # GitHub needs a bar escaped inside a table's code, and MkDocs would show the backslash.
    markdown = re.sub(r"`[^`\n]*`", lambda code: code[0].replace("\\|", "|"), markdown)
    return re.sub(r"\[([^]]+)\]\(([^)#:]+)((?:#[^)]*)?)\)", on_site, markdown)
