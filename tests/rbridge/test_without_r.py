"""What rbridge does before any R is involved: refusals, and saying how to get an R."""

import subprocess
import sys
from decimal import Decimal

import pandas as pd
import pytest
import typer

import rbridge
from pystats.cli.doctor import doctor


@pytest.fixture(autouse=True)
def no_r(tmp_path, monkeypatch):
    monkeypatch.setenv("RBRIDGE_HOME", str(tmp_path))
    monkeypatch.setenv("RBRIDGE_ROUTE", "private")


def test_importing_loads_neither_r_nor_the_installers_libraries():
    script = "import sys, rbridge; print({'rpy2', 'rattler', 'filelock', 'pystats'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_no_r_names_the_cure_and_writes_nothing(tmp_path):
    with pytest.raises(rbridge.RUnavailableError, match=r"none is installed.*pystats install-r"):
        rbridge.run("1")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("record", ["", "[]", '{"version": "0123abcd", "packages": []}'])
def test_a_damaged_private_r_names_the_cure(tmp_path, record):
    (tmp_path / "current.json").write_text(record)
    with pytest.raises(rbridge.RUnavailableError, match="pystats install-r"):
        rbridge.installation()


def test_an_unknown_route_is_refused(monkeypatch):
    monkeypatch.setenv("RBRIDGE_ROUTE", "conda")
    with pytest.raises(rbridge.RUnavailableError, match="'own' or 'private'"):
        rbridge.run("1")


def test_doctor_fails_with_the_cure(capsys):
    with pytest.raises(typer.Exit) as caught:
        doctor()
    assert caught.value.exit_code == 1
    assert "pystats install-r" in capsys.readouterr().out


def test_an_object_still_has_a_repr():
    assert "class lm, not printed" in repr(rbridge.RObject(b"B", ("lm",)))


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        ([2**53 + 1], "9007199254740993"),
        ([10**400], "no number equal"),
        (pd.Series([2**53 + 1, 0.5], dtype=object), "9007199254740993"),
        (["a", "a\0b"], "NUL"),
        (pd.Series(["a", "a\0b"], dtype=object), "NUL"),
        (pd.Series(["\udc80"], dtype=object), "Unicode"),
        (pd.to_datetime(["2020-01-01 00:00:00.000000001"]), "finer"),
        (pd.Categorical([1, "1"]), "both spelled '1'"),
        ([Decimal("0.12345678901234567890123")], "more digits"),
        ([{1}], "set"),
        (pd.period_range("2020", periods=1), "Period"),
    ],
)
def test_what_r_cannot_hold_is_refused_by_column_name(column, cause):
    frame = pd.DataFrame(
        {"odd one": pd.Series(column, dtype=object) if cause == "no number equal" else column}
    )
    with pytest.raises(rbridge.ConversionError, match=f"'d'.*column 'odd one'.*{cause}"):
        rbridge.run("d", d=frame)


def test_a_list_that_holds_itself_is_refused():
    loop = []
    loop.append(loop)
    with pytest.raises(rbridge.ConversionError, match=r"argument 1.*contains itself"):
        rbridge.call("c", loop)


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), "5"])
def test_a_senseless_timeout_is_refused(timeout):
    with pytest.raises(rbridge.BridgeError, match="timeout"):
        rbridge.run("1", timeout=timeout)
