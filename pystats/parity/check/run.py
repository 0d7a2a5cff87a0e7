"""Running an R script in a process of its own."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import rbridge
from pystats.errors import RUnavailableError
from pystats.formula.syntax import quote
from pystats.model import referee
from pystats.model.registry import KINDS, kind_named
from pystats.parity.check.events import Log, Run
from pystats.parity.check.records import Records
from pystats.parity.process import Limits, run_process, script_text

_HERE = Path(__file__).parent
_DOCUMENTS = (".rmd", ".qmd", ".rmarkdown")


def _sources() -> list[Path]:
    kinds = filter(None, (kind_named(name).referee for name in KINDS))
    own = [_HERE / f"{name}.R" for name in ("watch", "record", "steps", "knit")]
    return [
        referee.SOURCE,
        *own,
        *dict.fromkeys(path for kind in kinds for path in (kind.source, kind.watcher)),
    ]


def run_script(script: Path, folder: Path, limits: Limits, records: Records, refits: bool) -> Run:
    """Run it, and leave records in `folder`. With `refits`, they hold the raw variables of each fit."""
    code, is_document = script_text(script, ".R, .Rmd or .qmd"), script.suffix.lower() in _DOCUMENTS
    with ThreadPoolExecutor(1) as pool:
        starting = pool.submit(rbridge.installation)
        sources = _sources()  # This loads every kind of model, while R starts.
    try:
        installation = starting.result()
    except rbridge.RUnavailableError as error:
        raise RUnavailableError(str(error)) from None
    job = {
        "script": quote(str(script.absolute() if is_document else script)),
        "sources": f"c({', '.join(quote(str(path)) for path in sources)})",
        "code": quote(code),
        "is_document": str(is_document).upper(),
        "refits": str(refits).upper(),
        "most": limits.most,
        "most_values": limits.most_values,
    }
    fields = ", ".join(f"{name} = {value}" for name, value in job.items())
    (folder / "job.R").write_text(f"list({fields})\n", encoding="utf-8", errors="replace")
    (folder / "events").touch()
    with (folder / "events").open("rb") as file:
        log = Log(file, folder, records.notice)

        def meanwhile() -> bool:
            log.read_on()
            return records.work_ahead()

        ending = run_process(
            "R",
            [installation.rscript, _HERE / "run.R", folder],
            # knitr works in the document's folder, and Rscript in the caller's.
            script.parent if is_document else None,
            installation.process_environment() | {"TMPDIR": str(folder)},
            limits,
            meanwhile,
        )
        return log.finished(ending)
