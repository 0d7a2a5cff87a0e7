"""The regions as rendered, pixel by pixel, against `predict`."""

import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import pystats as ps

pytestmark = pytest.mark.filterwarnings("error")

AXES = ["Age", "EstimatedSalary"]


@pytest.fixture
def suv():
    return ps.data("suv_ads")


def logistic(formula, data, **options):
    return ps.glm(formula, data=data, family="binomial", **options)


def pixels(ax):
    ax.figure.canvas.draw()
    return np.asarray(ax.figure.canvas.buffer_rgba())[::-1, :, :3].astype(float)


def drawn_classes(ax, points):
    """The legend's name for the colour under each point, once the rows and hatching are hidden."""
    for drawn in ax.collections:
        drawn.set_visible(drawn.get_gid() == "region")
        drawn.set_edgecolor("none")
        drawn.set_hatch(None)
        drawn.hatches = [None]
    image = pixels(ax)
    column, row = ax.transData.transform(np.asarray(points, dtype=float)).astype(int).T
    key = {}
    for handle, name in zip(ax.get_legend().legend_handles, legend_of(ax), strict=True):
        if not name.startswith("Actual"):
            *colour, opacity = handle.get_facecolor()
            key[name.removeprefix("Predicted ")] = 255 * (opacity * np.array(colour) + 1 - opacity)
    distances = np.abs(image[row, column, None] - np.array(list(key.values()))).sum(axis=2)
    return np.array(list(key))[distances.argmin(axis=1)]


def assert_regions(ax, predict, names=AXES):
    """Probe the picture everywhere but within a few pixels of the boundary."""
    corner, size = np.array([ax.viewLim.x0, ax.viewLim.y0]), ax.viewLim.size
    probes = corner + size * np.random.default_rng(1).uniform(0.02, 0.98, (500, 2))
    with warnings.catch_warnings(action="ignore"):
        around = np.array(
            [
                np.asarray(predict(pd.DataFrame(probes + size * shift / 150, columns=names))).astype(str)
                for shift in np.array([(0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)])
            ]
        )
    clear = (around == around[0]).all(axis=0)
    assert clear.mean() > 0.8 and len(set(around[0, clear])) > 1
    assert drawn_classes(ax, probes[clear]).tolist() == around[0, clear].tolist()


def classify(fit, cutoff=0.5, **held):
    def predict(rows):
        p = ps.predict(fit, rows.assign(**held), type="response")
        return np.where(p.isna(), "No prediction", np.where(p.astype(float) > cutoff, "1", "0"))

    return predict


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def note_of(ax):
    return " ".join(" ".join(text.get_text() for text in ax.texts).split())


def points_of(ax):
    return {drawn.get_label(): drawn for drawn in ax.collections if drawn.get_label().startswith("Actual")}


@pytest.mark.parametrize(
    ("right", "cutoff"),
    [
        (".", 0.5),
        (".", 0.1),
        ("poly(Age, 3) * scale(EstimatedSalary)", 0.7),
        ("bs(Age, df = 4) + EstimatedSalary", 0.5),
        ("Age + log(EstimatedSalary - 17000)", 0.5),
        ("cut(Age, c(25, 40, 70)) + EstimatedSalary", 0.5),
    ],
)
def test_regions_are_those_of_predict(suv, right, cutoff):
    fit = logistic(f"Purchased ~ {right}", suv)
    ax = ps.plot_decision_regions(fit, suv, cutoff=cutoff)
    assert ("No prediction" in legend_of(ax)) == ("log" in right or "cut" in right)
    assert_regions(ax, classify(fit, cutoff))


@pytest.mark.parametrize(
    "term", ["I(EstimatedSalary - mean(EstimatedSalary))", "I(2 * scale(EstimatedSalary))"]
)
def test_a_call_on_the_whole_column_is_not_recomputed_on_the_grid(suv, term):
    ax = ps.plot_decision_regions(logistic(f"Purchased ~ Age + {term}", suv), suv)
    assert_regions(ax, classify(logistic("Purchased ~ .", suv)))


def test_cut_keeps_its_training_breaks_on_the_grid(suv):
    fit = logistic("Purchased ~ cut(Age, 3, labels = FALSE) + EstimatedSalary", suv)
    assert_regions(ps.plot_decision_regions(fit, suv), classify(fit))


def test_the_lessons_frame_colours_and_points(suv):
    suv[AXES] = ps.scale(suv[AXES])
    fit = logistic("Purchased ~ .", suv)
    ax = ps.plot_decision_regions(fit, suv)
    assert ax.get_xlim() == (suv["Age"].min() - 1, suv["Age"].max() + 1)
    assert ax.get_ylim() == (suv["EstimatedSalary"].min() - 1, suv["EstimatedSalary"].max() + 1)
    assert [ax.get_xlabel(), ax.get_ylabel()] == AXES
    fills = [to_hex(drawn.get_facecolor()[0]) for drawn in ax.collections if drawn.get_gid() == "region"]
    assert fills == ["#ff6347", "#00cd66"]
    for (name, drawn), colour in zip(points_of(ax).items(), ["#cd0000", "#008b00"], strict=True):
        assert to_hex(drawn.get_facecolor()[0]) == colour
        np.testing.assert_array_equal(drawn.get_offsets(), suv.loc[suv["Purchased"] == int(name[-1]), AXES])
    boundary = next(drawn for drawn in ax.collections if drawn.get_gid() == "boundary")
    on_it = pd.DataFrame(boundary.get_paths()[0].vertices, columns=AXES)
    np.testing.assert_allclose(ps.predict(fit, on_it, type="response"), 0.5, atol=1e-4)


@pytest.mark.parametrize("unit", [1, 1e-8])
def test_large_and_tiny_scales_are_well_framed(suv, unit):
    suv["EstimatedSalary"] *= unit
    ax = ps.plot_decision_regions(logistic("Purchased ~ .", suv), suv)
    assert 0.85 < np.ptp(suv["EstimatedSalary"]) / ax.viewLim.height < 0.95


def test_classes_differ_in_greyscale(suv):
    ax = ps.plot_decision_regions(logistic("Purchased ~ .", suv), suv)
    first, second = (drawn.get_paths()[0].vertices for drawn in points_of(ax).values())
    assert len(first) != len(second)
    for drawn in points_of(ax).values():
        drawn.set_visible(False)
    grey = pixels(ax) @ [0.299, 0.587, 0.114]
    corners = ax.transAxes.transform([(0.05, 0.05), (0.85, 0.85)]).astype(int)
    plain, hatched = (grey[row : row + 30, column : column + 30] for column, row in corners)
    assert plain.std() < 1 and hatched.std() > 4 and plain.mean() - hatched.mean() > 20


def test_other_predictors_are_held_and_stated(suv):
    suv = suv.assign(kids=np.arange(400) % 5, town=np.where(np.arange(400) % 3, "b", "a"), id=range(400))
    fit = logistic('Purchased ~ . - id - town + relevel(factor(town), "b")', suv)
    with pytest.raises(ps.ArgumentError, match="Name two with x= and y="):
        ps.plot_decision_regions(fit, suv)
    ax = ps.plot_decision_regions(fit, suv.head(7), *AXES)
    assert note_of(ax) == "Held at kids = 2, town = b"
    ax = ps.plot_decision_regions(fit, suv, *AXES[::-1], at={"kids": 30, "town": "a"})
    plain = logistic("Purchased ~ Age + EstimatedSalary + kids + town", suv)
    assert_regions(ax, classify(plain, kids=30, town="a"), AXES[::-1])


def test_the_modelled_level_gets_the_second_colour_whatever_the_datas_order(suv):
    suv["Purchased"] = ps.factor(suv["Purchased"], levels=[1, 0], labels=["yes", "no"])
    fit = logistic("Purchased ~ .", suv)
    ax = ps.plot_decision_regions(fit, suv.astype({"Purchased": str}))
    assert len(points_of(ax)["Actual yes"].get_offsets()) == (suv["Purchased"] == "yes").sum()
    assert_regions(ax, lambda rows: np.where(ps.predict(fit, rows) > 0, "no", "yes"))


def test_a_computed_response_and_missing_values(suv):
    fit = logistic("I(Purchased == 0) ~ Age + EstimatedSalary", suv)
    ax = ps.plot_decision_regions(fit, suv.assign(Age=suv["Age"].mask(suv.index < 3)))
    assert len(points_of(ax)["Actual TRUE"].get_offsets()) == (suv["Purchased"][3:] == 0).sum()
    assert note_of(ax) == "3 of 400 rows left out for a missing value"


def test_multinom():
    commutes = ps.data("commutes")
    fit = ps.multinom("mode ~ distance + income", data=commutes)
    ax = ps.plot_decision_regions(fit, commutes)
    assert_regions(ax, lambda rows: ps.predict(fit, rows, type="class"), ["distance", "income"])
    with pytest.raises(ps.ArgumentError, match="A cutoff parts two classes"):
        ps.plot_decision_regions(fit, commutes, cutoff=0.3)


def test_two_class_multinom_and_parsnip(suv):
    expected = classify(logistic("Purchased ~ .", suv), 0.3)
    suv["Purchased"] = ps.factor(suv["Purchased"])
    for fit in (ps.multinom("Purchased ~ .", data=suv), ps.logistic_reg().fit("Purchased ~ .", suv)):
        assert_regions(ps.plot_decision_regions(fit, suv, cutoff=0.3), expected)


def test_scikit_learn_with_names_and_a_cutoff(suv):
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(suv[AXES], suv["Purchased"])
    ax = ps.plot_decision_regions(model, suv, x="EstimatedSalary", cutoff=0.2)
    assert_regions(ax, lambda rows: (model.predict_proba(rows[AXES])[:, 1] > 0.2) * 1, AXES[::-1])


def test_scikit_learn_without_names_finds_the_response_among_three_columns():
    commutes, names = ps.data("commutes"), ["distance", "income"]
    model = DecisionTreeClassifier(max_depth=3, random_state=0).fit(commutes[names].values, commutes["mode"])
    assert_regions(ps.plot_decision_regions(model, commutes), lambda rows: model.predict(rows.values), names)
    with pytest.raises(ps.ArgumentError, match="response="):
        ps.plot_decision_regions(model, commutes.assign(more=1))


def test_any_object_with_predict(suv):
    class Rule:
        def predict(self, rows):
            return (np.asarray(rows)[:, 0] > 40).astype(int)

    assert_regions(ps.plot_decision_regions(Rule(), suv), Rule().predict)


def test_many_rows_are_thinned_and_a_rare_class_survives(suv):
    many = suv[suv["Purchased"] == 0].sample(200_000, replace=True, random_state=0)
    many = pd.concat([many, suv[suv["Purchased"] == 1].head(5)])
    ax = ps.plot_decision_regions(logistic("Purchased ~ .", suv), many)
    labels = [drawn.get_label() for drawn in ax.collections for _ in drawn.get_offsets()]
    assert (labels.count("Actual 0"), labels.count("Actual 1")) == (10_000, 5)
    assert note_of(ax) == "10,005 of 200,005 rows shown, chosen at random"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": "age"}, "Did you mean 'Age'"),
        ({"x": "Age", "y": "Age"}, "two different"),
        ({"x": [1, 2]}, "names of columns"),
        ({"cutoff": 50}, "between 0 and 1"),
        ({"at": {"Age": 3}}, "held still"),
        ({"xlim": (3, 1)}, "lower first"),
        ({"resolution": 10**6}, "resolution"),
        ({"response": "Age"}, "do not correspond"),
        ({"ax": "left"}, "matplotlib Axes"),
    ],
)
def test_wrong_arguments_leave_no_figure(suv, options, message):
    with pytest.raises(ps.PystatsError, match=message):
        ps.plot_decision_regions(logistic("Purchased ~ .", suv), suv, **options)
    assert not plt.get_fignums()


def test_wrong_models_and_data(suv):
    fit, x, y = logistic("Purchased ~ .", suv), suv[AXES], suv["Purchased"]
    for model, data, message in [
        (ps.lm("Purchased ~ .", suv), suv, "model of classes"),
        (logistic("Purchased ~ Age", suv), suv, "plot_logistic"),
        (logistic("cbind(Purchased, 1) ~ Age + EstimatedSalary", suv), suv, "holds counts"),
        (logistic("Purchased ~ Age + factor(k)", suv.assign(k=suv.index % 2)), suv, "makes a factor of 'k'"),
        (suv, suv, "scikit-learn predict"),
        (LinearRegression().fit(x, y), suv, "need a classifier"),
        (LogisticRegression(), suv, "not fitted"),
        (fit, x, "no column 'Purchased'"),
        (fit, suv.head(0), "no rows"),
        (fit, suv.astype({"Age": str}), "needs numbers"),
    ]:
        with pytest.raises(ps.PystatsError, match=message):
            ps.plot_decision_regions(model, data)
    with pytest.raises(ps.ArgumentError, match="no predict_proba"):
        ps.plot_decision_regions(LinearSVC().fit(ps.scale(x), y), suv, cutoff=0.3)
