import sys

import pytest

from pystats.base import progress as module


@pytest.mark.parametrize("total", [3, None])
@pytest.mark.parametrize("is_terminal", [True, False])
def test_long_work_keeps_its_items_and_shows_a_bar_only_in_a_terminal(
    monkeypatch, capsys, total, is_terminal
):
    monkeypatch.setattr(module, "_QUIET_SECONDS", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    assert list(module.progress(iter("abc"), "Fitting [red]", total)) == ["a", "b", "c"]
    shown = capsys.readouterr()
    assert shown.out == ""
    assert "Fitting [red]" in shown.err if is_terminal else not shown.err.strip()
