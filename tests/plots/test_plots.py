"""The S-curve, the cutoff chart, the diagnostic panels, and the manners that all pictures share."""

import subprocess
import sys

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import pystats as ps

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def clocks():
    return ps.data("clock_auctions")


@pytest.fixture
def fit(clocks):
    return ps.glm("won ~ price + serviced", data=clocks, family="binomial")


def drawn(ax, gid):
    return [artist for artist in ax.get_children() if artist.get_gid() == gid]


def note_of(ax):
    return " ".join(drawn(ax, "note")[0].get_text().split())


def test_the_curve_and_its_band_come_from_the_link_scale(fit, clocks):
    ax = ps.plot_logistic(fit, "price", at={"serviced": 1}, level=0.9)
    price, p = drawn(ax, "curve")[0].get_data()
    assert (price[0], price[-1]) == (clocks["price"].min(), clocks["price"].max())
    np.testing.assert_allclose(p, ps.predict(fit, {"price": price, "serviced": 1}, type="response"))
    x, edge = drawn(ax, "band")[0].get_paths()[0].vertices.T
    link = ps.predict(fit, {"price": x, "serviced": 1}, se_fit=True)
    z = (ps.qlogis(edge) - link["fit"]) / link["se_fit"]
    np.testing.assert_allclose(np.abs(z), 1.644853627)
    assert z.min() < 0 < z.max()
    np.testing.assert_array_equal(drawn(ax, "rows")[0].get_offsets(), clocks[["price", "won"]])
    assert (ax.get_ylabel(), note_of(ax)) == ("P(won = 1)", "Held at serviced = 1")


def test_one_curve_for_each_value_of_by(fit, clocks):
    ax = ps.plot_logistic(fit, by="serviced", level=None)
    assert len(drawn(ax, "curve")) == 2 and not drawn(ax, "band")
    for serviced, (curve, rows) in enumerate(zip(drawn(ax, "curve"), drawn(ax, "rows"), strict=True)):
        price, p = curve.get_data()
        np.testing.assert_allclose(ps.qlogis(p), ps.predict(fit, {"price": price, "serviced": serviced}))
        assert len(rows.get_offsets()) == (clocks["serviced"] == serviced).sum()


def test_the_curve_shows_only_the_rows_used_and_holds_a_value_that_occurs():
    cars = ps.data("mtcars")
    cars.loc["Valiant", "hp"] = np.nan
    fit = ps.glm("cbind(carb, gear) ~ hp + factor(cyl)", data=cars, family="binomial", subset="wt > 2")
    with pytest.raises(ps.ArgumentError, match="makes a factor of 'cyl'"):
        ps.plot_logistic(fit, "cyl")
    ax = ps.plot_logistic(fit)
    used = cars[cars["wt"] > 2].dropna()
    expected = np.column_stack([used["hp"], used["carb"] / (used["carb"] + used["gear"])])
    np.testing.assert_allclose(drawn(ax, "rows")[0].get_offsets(), expected)
    assert note_of(ax) == "Held at cyl = 8"


@pytest.mark.parametrize(
    ("recomputed", "fixed"),
    [("I((price - median(price)) / sd(price))", "price"), ("cut(price, 2)", "I(price > {middle})")],
)
def test_the_curve_keeps_what_training_computed(clocks, recomputed, fixed):
    fixed = fixed.format(middle=(clocks["price"].min() + clocks["price"].max()) / 2)
    first, second = (
        drawn(ps.plot_logistic(ps.glm(f"won ~ {term}", data=clocks, family="binomial")), "curve")[0]
        for term in (recomputed, fixed)
    )
    np.testing.assert_allclose(first.get_ydata(), second.get_ydata())


@pytest.mark.parametrize("digits", [1, 15])
def test_each_cutoff_has_the_rates_of_its_error_matrix(digits):
    default = ps.data("Default")
    p = ps.fitted(ps.glm("default ~ balance", data=default, family="binomial")).round(digits)
    lines = {line.get_label(): line for line in ps.plot_thresholds(default["default"], p).lines}
    cutoffs = lines["Accuracy"].get_xdata()
    assert (cutoffs[0], cutoffs[-1]) == (0, 1)
    for place in np.linspace(0, len(cutoffs) - 1, 11).astype(int):
        matrix = ps.error_matrix(default["default"], ps.threshold(p, cutoffs[place]))
        for name in ("Sensitivity", "Specificity", "Accuracy"):
            assert lines[name].get_ydata()[place] == pytest.approx(getattr(matrix, name.lower()))
    best = next(line for name, line in lines.items() if name.startswith("Best cutoff"))
    assert best.get_xdata()[0] == ps.roc(default["default"], p).best_cutoff()


def test_which_chooses_the_panels(fit):
    titles = [ax.get_title() for ax in ps.plot(fit)]
    assert titles == ["Residuals vs Fitted", "Q-Q Residuals", "Scale-Location", "Residuals vs Leverage"]
    ax = ps.plot(fit, which=1, id_n=5, add_smooth=False)
    worst = ps.residuals(fit, type="pearson").abs().nlargest(5).index
    assert {label.get_text() for label in drawn(ax, "label")} == set(map(str, worst))
    assert not drawn(ax, "smooth")
    grid = plt.subplots(2, 2)[1]
    assert list(ps.plot(fit, ax=grid)) == list(grid.flat)


def test_thinning_keeps_the_outliers():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(2, 50_000))
    y[:10] = 10 + 2 * np.arange(10)
    ax = ps.plot(ps.lm("y ~ x", {"x": x, "y": y}), which=1)
    heights = drawn(ax, "rows")[0].get_offsets()[:, 1]
    assert len(heights) < 11_000 and (heights > 9).sum() == 10
    assert note_of(ax).startswith(f"{len(heights):,} of 50,000 rows shown")


def test_a_saturated_fit_still_draws():
    with pytest.warns(ps.PystatsWarning, match="leverage one: 0, 1"):
        axes = ps.plot(ps.lm("y ~ x", {"x": [1, 2], "y": [1, 3]}), which=range(1, 7))
    assert note_of(axes[1]) == "No row has a value"
    axes[0].figure.canvas.draw()


def test_pictures_use_the_given_axes_keep_text_as_text_and_change_no_setting(clocks, monkeypatch):
    x, by, labels = r"$\a$", r"_by $\b$", [r"_no $\c$", r"_yes $\d$"]
    data = pd.DataFrame({x: clocks["price"], by: clocks["serviced"]})
    data["_y"] = ps.factor(clocks["won"], labels=labels)
    data = data.set_axis([rf"$\e{row}$" for row in data.index])
    fit = ps.glm("`_y` ~ .", data=data, family="binomial")
    monkeypatch.setattr(plt, "show", pytest.fail)
    figure, axes = plt.subplots(2, 2)
    settings, before = dict(matplotlib.rcParams), data.copy()
    ps.set_seed(1)
    returned = [
        ps.plot_decision_regions(fit, data, ax=axes[0, 0]),
        ps.plot_logistic(fit, x, by=by, ax=axes[0, 1]),
        ps.plot_thresholds(data["_y"], ps.fitted(fit), ax=axes[1, 0]),
        ps.plot(fit, which=1, ax=axes[1, 1]),
    ]
    figure.canvas.draw()  # Any of these labels would fail here if it were read as maths.
    texts = {text.get_text() for text in figure.findobj(Text)}
    assert {x, by, "_y", f"{by} = 0", f"Actual {labels[0]}", f"P(_y = {labels[1]})"} <= texts
    assert returned == list(axes.flat) and plt.get_fignums() == [figure.number]
    assert dict(matplotlib.rcParams) == settings and data.equals(before)
    assert ps.runif(1)[0] == pytest.approx(0.2655087)


def test_wrong_input_is_named_and_leaves_no_figure(fit, clocks):
    p, two = ps.fitted(fit), plt.subplots(2)[1]
    for call, message in [
        (lambda: ps.plot_logistic(fit), "one of 'price', 'serviced'"),
        (lambda: ps.plot_logistic(fit, "Price"), "Did you mean 'price'"),
        (lambda: ps.plot_logistic(fit, clocks["price"]), "name of a column"),
        (lambda: ps.plot_logistic(fit, "price", level=95), "level must"),
        (lambda: ps.plot_logistic(fit, "serviced", by="price"), "at most 8 curves"),
        (lambda: ps.plot_logistic(fit, "price", at={"serviced": [0, 1]}), "one value"),
        (lambda: ps.plot_logistic(ps.lm("won ~ price", clocks)), "binomial glm"),
        (lambda: ps.plot_thresholds(clocks["won"], ps.predict(fit)), "log-odds"),
        (lambda: ps.plot_thresholds(clocks["won"][1:], p), "lengths differ"),
        (lambda: ps.plot_thresholds(clocks["won"], p, cutoff=2), "cutoff must"),
        (lambda: ps.plot(clocks), "Expected a fitted model"),
        (lambda: ps.plot(fit, which=0), "1 to 6"),
        (lambda: ps.plot(fit, id_n=-1), "id_n"),
        (lambda: ps.plot(fit, ax=two), "4 panels"),
    ]:
        with pytest.raises(ps.PystatsError, match=message):
            call()
    assert len(plt.get_fignums()) == 1


def test_importing_the_plots_does_not_load_matplotlib():
    code = "import sys, pystats.plots; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
