"""The process that runs a port while its steps are recorded."""

import builtins
import linecache
import runpy
import sys
import threading
import time
import traceback
from pathlib import Path
from types import ModuleType

from pystats.parity.process import Limits
from pystats.parity.python_side.hooks import watch_libraries
from pystats.parity.python_side.notebook import code_cells, without_magics
from pystats.parity.python_side.recorder import Recorder


def _run_notebook(path: Path, recorder: Recorder) -> None:
    sys.modules["__main__"] = module = ModuleType("__main__")
    vars(builtins)["display"] = lambda *values, **_: print(*values)
    for number, code in code_cells(path).items():
        name = f"{path}, cell {number}"
        recorder.files[name] = f" of cell {number}"
        try:
            compiled = compile(code, name, "exec")
        except SyntaxError:
            compiled = compile(without_magics(code), name, "exec")
            recorder.log(note=f"Jupyter's own commands in cell {number}, such as % and !, were passed over.")
        linecache.cache[name] = (len(code), None, code.splitlines(True), name)
        exec(compiled, vars(module))


def _report_line(recorder: Recorder, thread: int) -> None:
    """Keep saying where the script is, in case it has to be stopped."""
    last = ""
    while True:
        time.sleep(0.2)
        if (line := recorder.line_of(sys._current_frames().get(thread))) and line != last:
            recorder.log(at=(last := line))


def main(script: str, events: str, most: str) -> None:
    path, recorder = Path(script), Recorder(Path(events), Limits(int(most)))
    watch_libraries(recorder)
    sys.argv = [script]
    sys.path.insert(0, str(path.resolve().parent))
    threading.Thread(target=_report_line, args=(recorder, threading.get_ident()), daemon=True).start()
    try:
        if path.suffix.lower() == ".ipynb":
            _run_notebook(path, recorder)
        else:
            recorder.files[script] = ""
            runpy.run_path(script, run_name="__main__")
    except Exception as error:
        places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 1))
        own = [f"{line}{recorder.files[name]}" for name, line in places if name in recorder.files]
        recorder.log(at=own[-1] if own else "", error=f"{type(error).__name__}: {error}", is_last=True)
        raise


if __name__ == "__main__":
    main(*sys.argv[1:])
