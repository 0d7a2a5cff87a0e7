"""The bundled tables."""

from importlib.resources import files

import pandas as pd
import pytest
import statsmodels.api as sm
from pystats_data import build

import pystats as ps


@pytest.mark.parametrize("name", ps.data().index)
def test_each_table_is_whole_and_credited(name):
    table = ps.data(name)
    assert len(table) == ps.data().loc[name, "rows"]
    assert table.isna().sum().sum() == (59 if name == "Hitters" else 0)
    assert isinstance(table.index, pd.RangeIndex) == (name not in ("mtcars", "Hitters"))
    assert f"`{name}`" in (files("pystats_data") / "README.md").read_text(encoding="utf-8")


def test_each_call_gives_a_fresh_frame():
    changed = ps.data("iris")
    changed.iloc[0, 0] = -1.0
    assert ps.data("iris").iloc[0, 0] == 5.1


def test_email_has_its_factors():
    email = ps.data("email")
    assert ps.levels(email["number"]) == ["none", "small", "big"]
    assert isinstance(email["spam"].dtype, pd.CategoricalDtype)
    assert (email["spam"] == 1).sum() == 367


def test_an_unknown_name_offers_the_nearest():
    with pytest.raises(ps.ArgumentError, match="Did you mean 'Boston'"):
        ps.data("boston")


@pytest.mark.parametrize("simulate", build.SIMULATED)
def test_simulated_tables_are_labelled_and_come_from_their_seeds(simulate):
    pd.testing.assert_frame_equal(ps.data(simulate.__name__), simulate())
    assert ps.data().loc[simulate.__name__, "title"].startswith("Simulated")


def test_clock_auctions_show_the_lessons_effects():
    clocks = ps.data("clock_auctions")
    fit = sm.Logit(clocks["won"], sm.add_constant(clocks[["price", "serviced"]])).fit(disp=False)
    assert fit.params["serviced"] == pytest.approx(-1.9, abs=0.05)
    assert fit.params["price"] == pytest.approx(0.002, abs=0.0002)
    assert ((fit.predict() > 0.5) == clocks["won"]).mean() > 1 - clocks["won"].mean() + 0.1


def test_commutes_are_not_separated():
    commutes = ps.data("commutes")
    fit = sm.MNLogit(commutes["mode"].cat.codes, sm.add_constant(commutes[["distance", "income"]])).fit(
        disp=False
    )
    assert fit.mle_retvals["converged"]
    assert (fit.bse < 1).all(axis=None)
