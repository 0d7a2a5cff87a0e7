"""What our panels hold, against what R's `plot` hands to its graphics functions."""

import warnings

import numpy as np
import pandas as pd
import pytest

import pystats as ps
import rbridge
from pystats.stats.lowess import smooth_line

RECORD = """
drawn <- function(fit, which) {
  seen <- list()
  spies <- list(
    plot.xy = function(call) {
      kind <- if (call$type == "l") "smooth" else "rows"
      if (call$type != "n" && is.null(seen[[kind]])) {
        seen[[kind]] <<- na.omit(data.frame(x = unname(call$xy$x), y = unname(call$xy$y)))
      }
    },
    text.default = function(call) seen$labels <<- as.character(call$labels),
    abline = function(call) seen$line <<- unname(c(call$a, call$b))
  )
  graphics <- asNamespace("graphics")
  quietly <- function(code) suppressMessages(capture.output(code))
  pdf(NULL)
  on.exit({
    dev.off()
    for (name in names(spies)) quietly(untrace(name, where = graphics))
  })
  for (name in names(spies)) {
    quietly(trace(name, bquote(.(spies[[name]])(environment())), where = graphics, print = FALSE))
  }
  lapply(which, function(panel) {
    seen <<- list()
    suppressWarnings(plot(fit, panel, id.n = 5))
    seen
  })
}
"""


def drawn(ax, gid):
    return [artist for artist in ax.get_children() if artist.get_gid() == gid]


def assert_same_line(ours, x, y, tolerance):
    np.testing.assert_allclose(ours[0][[0, -1]], [np.min(x), np.max(x)], rtol=1e-7)
    np.testing.assert_allclose(np.interp(x, *ours), y, atol=tolerance, rtol=0)


def cars():
    table = ps.data("mtcars")
    table["w"] = np.where(np.arange(32) % 9, table["carb"], 0)
    table["gappy"] = table["hp"].mask(np.arange(32) % 7 == 3)
    table["a"], table["b"] = ps.factor(np.arange(32) % 2).array, ps.factor(np.arange(32) // 8).array
    return table


@pytest.mark.parametrize(
    ("formula", "family", "options", "in_r"),
    [
        ("mpg ~ wt + hp", None, {}, ""),
        ("mpg ~ wt", None, {"weights": "w"}, ", weights = w"),
        ("mpg ~ wt + factor(carb)", None, {}, ""),
        ("mpg ~ a * b", None, {}, ""),
        ("mpg ~ wt + I(2 * wt)", None, {"subset": "qsec > 19"}, ", subset = qsec > 19"),
        ("mpg ~ wt + gappy", None, {}, ""),
        ("am ~ wt", "binomial", {}, ""),
        ("vs ~ mpg", "binomial", {"weights": "w"}, ", weights = w"),
        ("cbind(carb, gear) ~ drat", "quasibinomial", {}, ""),
        ("carb ~ qsec + offset(log(wt))", "poisson", {}, ""),
        ("hp ~ drat", "Gamma", {}, ""),
    ],
)
def test_panels_hold_what_r_draws(formula, family, options, in_r):
    # In the balanced design, panel 6 spreads the rows by nothing but the leverages' rounding noise.
    data, which = cars(), range(1, 6 if formula == "mpg ~ a * b" else 7)
    call = f"glm({formula}, {family}, data{in_r})" if family else f"lm({formula}, data{in_r})"
    expected = rbridge.run(f"{RECORD}\ndrawn({call}, 1:{len(which)})", data=data)
    with warnings.catch_warnings(action="ignore", category=ps.PystatsWarning):
        fit = ps.glm(formula, data, family, **options) if family else ps.lm(formula, data, **options)
        axes = ps.plot(fit, which, id_n=5)
    for number, ax, theirs in zip(which, axes, expected, strict=True):
        (rows,) = drawn(ax, "rows")
        points = (
            [np.add(top, (1, 0)) for _, top in rows.get_segments()] if number == 4 else rows.get_offsets()
        )
        if number == 2:  # Rounding noise decides the order of tied rows, which the picture does not show.
            points, theirs["rows"] = np.sort(points, axis=0), np.sort(theirs["rows"], axis=0)
        np.testing.assert_allclose(points, theirs["rows"], rtol=1e-6, atol=1e-9, err_msg=f"panel {number}")
        assert {label.get_text() for label in drawn(ax, "label")} == set(theirs["labels"]), number
        if number == 2:
            (line,) = drawn(ax, "reference")
            np.testing.assert_allclose([line.get_xy1()[1], line.get_slope()], theirs["line"], rtol=1e-6)
        elif number != 4:
            assert_same_line(drawn(ax, "smooth")[0].get_data(), *theirs["smooth"].to_numpy().T, 1e-6)


def test_cooks_contours_pass_through_that_distance():
    fit = ps.lm("mpg ~ hp + wt + disp", cars(), weights="carb")
    lines = drawn(ps.plot(fit, which=5), "cook")
    cook = rbridge.run("unname(cooks.distance(lm(mpg ~ hp + wt + disp, data, weights = carb)))", data=cars())

    def distance(leverage, residual):
        return residual**2 * leverage / (1 - leverage) / 4

    np.testing.assert_allclose(distance(*drawn(lines[0].axes, "rows")[0].get_offsets().T), cook)
    assert {float(level) for line in lines for level in distance(*line.get_data()).round(9)} == {0.5, 1}


@pytest.mark.parametrize("iterations", [0, 3])
@pytest.mark.parametrize(
    ("rows", "ties", "tolerance"),
    [(2, False, 1e-9), (7, False, 1e-9), (300, True, 1e-9), (3_000, False, 1e-9), (40_000, False, 1e-4)],
)
def test_lowess(rows, ties, tolerance, iterations):
    random = np.random.default_rng(rows)
    x = random.poisson(0.35, rows).astype(float) if ties else random.lognormal(size=rows)
    y = np.sin(x) + random.standard_t(3, rows)
    theirs = rbridge.run("as.data.frame(lowess(x, y, iter = k))", x=x, y=y, k=iterations)
    assert_same_line(smooth_line(x, y, iterations), theirs["x"], theirs["y"], tolerance)


def test_the_band_is_rs_on_the_link_scale():
    data = ps.data("Default").head(2_000)
    ax = ps.plot_logistic(ps.glm("default ~ balance + student", data, ps.binomial(link="probit")), "balance")
    x, edge = drawn(ax, "band")[0].get_paths()[0].vertices.T
    theirs = rbridge.run(
        """fit <- glm(default ~ balance + student, binomial("probit"), data)
        link <- predict(fit, data.frame(balance = x, student = "No"), se.fit = TRUE)
        half <- qnorm(0.975) * link$se.fit
        data.frame(low = pnorm(link$fit - half), high = pnorm(link$fit + half))""",
        data=data,
        x=x,
    )
    ours = pd.Series(edge).groupby(x).agg(["min", "max"]).loc[x]
    np.testing.assert_allclose(ours, theirs, rtol=1e-6)


def test_a_model_fitted_in_r_gets_the_same_boundary():
    suv = ps.data("suv_ads")
    boundaries = []
    for engine in ("r", "fast"):
        fit = ps.glm("Purchased ~ I(Age - mean(Age)) + EstimatedSalary", suv, "binomial", engine=engine)
        boundaries.append(drawn(ps.plot_decision_regions(fit, suv), "boundary")[0].get_paths()[0].vertices)
    np.testing.assert_allclose(*boundaries, rtol=1e-7)
