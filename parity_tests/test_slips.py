"""Where we depart from R to give what was meant, R gives the same once it is told what was meant."""

import warnings

import numpy as np
import pandas as pd
import pytest

import pystats as ps
import rbridge

CARS = ps.data("mtcars")
WHEN = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(32) * 3, unit="D")
DATED = CARS.assign(
    d=WHEN.date, e=WHEN[0].date(), t=WHEN, u=WHEN[0], h=WHEN + pd.to_timedelta(CARS["carb"].values, "h")
)

pytestmark = pytest.mark.filterwarnings("ignore::pystats.PystatsWarning")


@pytest.mark.parametrize(
    "right",
    [
        'I(d < "2020-02-01") + I(d - e > 60) + as.numeric(d - e) + I(d > e + 10) + I(d - min(d) > 5)',
        'I(d >= as.Date("15/02/2020", format = "%d/%m/%Y")) + as.numeric(as.Date(h) - median(d))',
        'I(h - t) + difftime(h, u, units = "weeks") + as.numeric(h - u, units = "days") + abs(e - d)',
        'factor(pmin(d, as.Date("2020-01-07"))) + I(d - e > as.difftime(2, units = "weeks"))',
        'interaction(cyl, am) + interaction(vs, am > 0, sep = "_", lex.order = TRUE, drop = TRUE)',
        "qlogis(wt / 6) + plogis(drat) + cut(wt, seq(1, 6, by = 2.5)) + cut(hp, seq(0, 400, length.out = 3))",
        "cut(wt, quantile(wt), include.lowest = TRUE) + I(hp > quantile(hp, 0.3)) + I(gear %in% seq(4, 5))",
        "cut(qsec, quantile(qsec, probs = seq(0, 1, 1/3), na.rm = TRUE), include.lowest = TRUE)",
    ],
)
def test_terms_that_r_gets_right(right):
    ours = ps.model_matrix(f"mpg ~ {right}", DATED)
    theirs = rbridge.run(f"as.data.frame(model.matrix(lm(mpg ~ {right}, x)))", x=DATED)
    assert list(ours) == list(theirs)
    np.testing.assert_allclose(ours, theirs, rtol=1e-12)


MEANT = [
    "I(wt - mean(wt)) + cut(hp, 3) + I(scale(qsec)^2) + poly(drat, 2)",
    "I(poly(wt, 2) * hp) + as.numeric(factor(cyl)) + ns(qsec / max(qsec), 2)",
    'I(t - u > 30) + as.numeric(t - u) + I(t < "2020-03-01") + I(h - mean(h))',
    "I(as.integer(hp * 1000) * as.integer(disp * 100))",
    "scale(wt - median(wt)) + offset(hp / mean(hp))",
]


@pytest.mark.parametrize("right", MEANT)
def test_the_r_engine_and_a_saved_model_predict_as_we_do(right, tmp_path):
    formula, new, path = f"mpg ~ {right}", DATED.iloc[[2, 9]], tmp_path / "fit.rds"
    fit = ps.glm(formula, DATED)
    expected = ps.fitted(fit).iloc[[2, 9]]
    ps.write_rds(fit, path)
    in_r = rbridge.run("unname(predict(readRDS(path), new))", path=str(path), new=new)
    for found in (
        in_r,
        *(ps.predict(each, new) for each in (fit, ps.update(fit, engine="r"), ps.read_rds(path))),
    ):
        np.testing.assert_allclose(found, expected, rtol=1e-9)
    report = ps.compare(fit, newdata=new)
    assert report.ok and "R was given" in str(report)


def test_a_model_from_r_remembers_its_mean_or_stops(tmp_path):
    path = str(tmp_path / "fit.rds")
    rbridge.run("saveRDS(glm(mpg ~ I(wt - mean(wt)), data = mtcars), path)", path=path)
    assert round(ps.predict(ps.read_rds(path), CARS[:1]).iloc[0], 2) == 23.28
    rbridge.run("saveRDS(lm(mpg ~ I(wt - mean(wt)), data = mtcars), path)", path=path)
    with pytest.raises(ps.DataError, match="whole training column"):
        ps.predict(ps.read_rds(path), CARS[:1])


@pytest.mark.parametrize("replace", [False, True])
def test_positions_as_subset(replace, tmp_path):
    table = CARS.reset_index(drop=True).assign(hp=lambda cars: cars["hp"].mask(cars.index % 7 == 0))
    ps.set_seed(3)
    fit = ps.lm("mpg ~ ns(wt, 2) + hp", table, subset=ps.sample(range(32), 24, replace), na_action="exclude")
    code = f"""
    set.seed(3); rows <- sample(32, 24, {str(replace).upper()})
    unname(residuals(lm(mpg ~ splines::ns(wt, 2) + hp, d, subset = rows, na.action = na.exclude)))
    """
    theirs = rbridge.run(code, d=table)
    ps.write_rds(fit, tmp_path / "fit.rds")
    saved = rbridge.run("unname(residuals(readRDS(path)))", path=str(tmp_path / "fit.rds"))
    for ours in (
        ps.residuals(fit),
        ps.residuals(ps.update(fit, engine="r")),
        ps.augment(fit)[".resid"],
        saved,
    ):
        np.testing.assert_allclose(ours, theirs, rtol=1e-9)
    ps.compare(fit).assert_ok()


@pytest.mark.parametrize("right", ["wt + offset(log(hp))", "0 + wt"])
def test_a_score_test_is_that_of_anova(right):
    small = ps.glm(f"carb ~ {right}", CARS, "poisson")
    code = (
        f"""m <- glm(carb ~ {right}, poisson, mtcars); anova(m, update(m, ~ . + qsec), test = "Rao")$Rao[2]"""
    )
    theirs = rbridge.run(code)
    assert ps.add1(small, "~ . + qsec", test="Rao")["Rao score"].iloc[1] == pytest.approx(theirs)
    dropped = ps.drop1(ps.update(small, ". ~ . + qsec"), "qsec", test="Rao")
    assert dropped["Rao score"].iloc[1] == pytest.approx(theirs)


def test_a_parsnip_fit_stays_one(tmp_path):
    path, table = str(tmp_path / "fit.rds"), CARS.assign(am=ps.factor(CARS["am"], labels=["auto", "manual"]))
    for spec, formula in (("logistic_reg", "am ~ wt"), ("linear_reg", "mpg ~ wt")):
        code = f"m <- parsnip::fit(parsnip::{spec}(), {formula}, d); saveRDS(m, path); as.data.frame(predict(m, d))"
        theirs = rbridge.run(code, d=table, path=path)
        from_r = ps.read_rds(path)
        ps.write_rds(getattr(ps, spec)().fit(formula, table), path)
        for fit in (from_r, ps.read_rds(path)):
            pd.testing.assert_frame_equal(ps.predict(fit, table).set_axis(theirs.index), theirs)


def test_the_aic_of_counts_in_statsmodels():
    menarche = rbridge.run("MASS::menarche")
    fit = ps.glm("cbind(Menarche, Total - Menarche) ~ Age", menarche, "binomial")
    assert fit.to_statsmodels().aic == pytest.approx(114.755, abs=1e-3)


def test_several_partitions():
    ps.set_seed(2)
    columns, named = (ps.create_data_partition(CARS["mpg"], times=3, list=each) for each in (False, None))
    code = "set.seed(2); cbind(caret::createDataPartition(mtcars$mpg, 3, list = FALSE), "
    theirs = rbridge.run(f"{code} do.call(cbind, caret::createDataPartition(mtcars$mpg, 3)))")
    assert list(named) == ["Resample1", "Resample2", "Resample3"]
    np.testing.assert_array_equal(np.column_stack([columns, *named.values()]) + 1, theirs)


@pytest.mark.parametrize("direction", ["<", ">", "auto"])
def test_the_direction_of_a_curve(direction):
    curve = ps.roc(CARS["am"], CARS["wt"], levels=[0, 1], direction=direction, quiet=True)
    code = f"r <- pROC::roc(mtcars$am, mtcars$wt, levels = 0:1, direction = '{direction}', quiet = TRUE);"
    assert curve.auc == pytest.approx(rbridge.run(f"{code} as.numeric(r$auc)"))
    theirs = rbridge.run(f"{code} pROC::coords(r)")[["threshold", "sensitivity", "specificity"]]
    np.testing.assert_allclose(curve.table, theirs)


def test_prevalence_and_beta():
    table = pd.DataFrame({"y": ps.factor(CARS["am"]), "guess": ps.factor(CARS["vs"])})
    ours = ps.confusion_matrix(table["guess"], table["y"], positive=1, prevalence=0.1).by_class
    theirs = rbridge.run(
        "caret::confusionMatrix(d$guess, d$y, positive = '1', prevalence = 0.1)$byClass", d=table
    )
    np.testing.assert_allclose(ours, theirs)
    three = pd.DataFrame(
        {"y": ps.factor(CARS["gear"]), "guess": ps.factor(CARS["cyl"], labels=[4, 5, 3]).astype(int)}
    )
    three["guess"] = ps.factor(three["guess"])
    ours = ps.confusion_matrix(three["guess"], three["y"], prevalence={3: 0.2, 4: 0.3, 5: 0.5}).by_class
    code = "caret::confusionMatrix(d$guess, d$y, prevalence = c(`3` = 0.2, `4` = 0.3, `5` = 0.5))$byClass"
    np.testing.assert_allclose(ours, rbridge.run(code, d=three))
    for each in (table, three):
        theirs = rbridge.run("yardstick::f_meas_vec(d$y, d$guess, beta = 2)", d=each)
        assert ps.f_meas(each, "y", "guess", beta=2)[".estimate"][0] == pytest.approx(theirs)


def test_coefficients_print_as_in_r():
    with warnings.catch_warnings(action="error"):
        fit = ps.glm("default ~ balance + income", ps.data("Default"), "binomial")
    for ours, code in (
        (ps.coef(fit), "coef(m)"),
        (np.exp(ps.coef(fit)), "exp(coef(m))"),
        (ps.vcov(fit), "vcov(m)"),
    ):
        theirs = f"m <- glm(default ~ balance + income, binomial, ISLR::Default); capture.output({code})"
        assert repr(ours).splitlines() == list(rbridge.run(theirs))
