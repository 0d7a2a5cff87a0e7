"""Contrasts, robust errors, tests of terms and marginal effects against car, sandwich, lmtest and the rest."""

import numpy as np
import pandas as pd
import pytest

import pystats as ps
import rbridge

pytestmark = pytest.mark.filterwarnings("ignore::pystats.PystatsWarning", "ignore::rbridge.RWarning")

d = ps.data("birthwt")
d = d.assign(
    race=ps.factor(d["race"], labels=["white", "black", "other"]),
    smokes=d["smoke"] == 1,
    visits=ps.factor(d["ftv"].clip(upper=2), ordered=True),
    holes=d["lwt"].mask(d.index % 11 == 0),
    w=1 + d.index % 3,
    ward=d.index % 13,
)
MODELS = [
    ("low ~ age + race * smokes + lwt", "binomial", {}),
    ("low ~ poly(age, 2) + visits + holes:smoke", ps.binomial("probit"), {"weights": "w"}),
    ("ftv ~ log(age) + race + offset(log(w))", "quasipoisson", {"subset": "lwt > 95"}),
    ("bwt ~ age * race + factor(ui)", ps.Gamma("log"), {"contrasts": {"race": "contr.sum"}}),
    (
        "bwt ~ holes + race * smokes + race * ui",
        "lm",
        {"weights": "w", "contrasts": {"race": "contr.helmert"}},
    ),
    ("bwt ~ 0 + race + age + I(age^2)", "lm", {}),
]


def fitted(formula, family, arguments):
    """Our fit, and the R code that makes `fit`."""
    fit = ps.lm(formula, d, **arguments) if family == "lm" else ps.glm(formula, d, family, **arguments)
    call = ", ".join(map(" = ".join, fit.request.r_arguments().items()))
    # These packages look for the table from the global environment.
    return fit, f"d <<- d; fit <- eval(quote({fit.request.kind}({call})), globalenv());"


@pytest.fixture(params=MODELS, ids=lambda model: model[0])
def model(request):
    return fitted(*request.param)


@pytest.mark.parametrize("type", ["const", "HC0", "HC1", "HC2", "HC3", "HC4", "HC4m", "HC5"])
def test_vcov_hc(model, type, same_numbers):
    fit, made = fitted("bwt ~ age + I(2 * age) + race", "lm", {}) if "helmert" in model[1] else model
    same_numbers(ps.vcov_hc(fit, type), f"{made} sandwich::vcovHC(fit, '{type}')", 1e-6, 1e-12, d=d)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [({}, ""), ({"cluster": d["ward"]}, "d$ward[as.integer(rownames(model.frame(fit)))]"),
     ({"cluster": "ward", "type": "HC1", "cadjust": False}, "~ ward, 'HC1', cadjust = FALSE"),
     ({"cluster": "~ ward + ptl", "type": "HC0"}, "~ ward + ptl, 'HC0'")],
)  # fmt: skip
def test_vcov_cl(model, arguments, code, same_numbers):
    fit, made = model
    same_numbers(ps.vcov_cl(fit, **arguments), f"{made} sandwich::vcovCL(fit, {code})", 1e-6, 1e-8, d=d)


def test_rows_of_no_weight_count_as_absent():
    fit, without = ps.lm("bwt ~ age", d, weights="smoke"), ps.lm("bwt ~ age", d[d["smokes"]])
    np.testing.assert_allclose(ps.vcov_hc(fit), ps.vcov_hc(without))
    np.testing.assert_allclose(ps.vcov_cl(fit, "ward"), ps.vcov_cl(without, "ward"))


def test_coeftest_and_the_verbs_that_take_a_covariance(model, same_printout, same_numbers):
    fit, made = model
    same_printout(ps.coeftest(fit), f"{made} lmtest::coeftest(fit)", d=d)
    robust = f"{made} found <- lmtest::coeftest(fit, sandwich::vcovHC(fit, 'HC1'));"
    covariance = ps.vcov_hc(fit, "HC1")
    same_printout(ps.coeftest(fit, covariance), f"{robust} found", d=d)
    same_numbers(ps.coef(ps.summary(fit, vcov="HC1")), f"{robust} found[, ]", 1e-6, d=d)
    ours = ps.tidy(fit, conf_int=True, vcov=lambda fit: covariance.to_numpy()).drop(columns="term")
    same_numbers(ours, f"{robust} broom::tidy(found, conf.int = TRUE)[-1]", 1e-6, d=d)
    if fit.family.link == "logit":
        same_numbers(
            ps.odds_ratios(fit, vcov=covariance).iloc[:, 1:3], f"{robust} exp(confint(found))", 1e-6, d=d
        )


@pytest.mark.parametrize("type", [2, 3])
def test_anova_by_type(model, type, same_printout):
    fit, made = model
    for test in ["F"] if fit.is_lm else ["LR", "Wald", "F"]:
        chosen = "" if fit.is_lm else f", test.statistic = '{test}'"
        same_printout(ps.Anova(fit, type, test), f"{made} car::Anova(fit, type = {type}{chosen})", d=d)
    robust = "vcov. = sandwich::vcovHC(fit, 'HC0')" + ("" if fit.is_lm else ", test.statistic = 'Wald'")
    same_printout(ps.Anova(fit, type, vcov="HC0"), f"{made} car::Anova(fit, type = {type}, {robust})", d=d)


@pytest.mark.parametrize("family", ["lm", "gaussian"])
def test_anova_with_aliased_columns(family, same_printout):
    fit, made = fitted("bwt ~ age + I(2 * age) + race * visits * ht", family, {})
    same_printout(ps.Anova(fit), f"{made} car::Anova(fit)", d=d)


@pytest.mark.parametrize("family", ["lm", "Gamma"])
@pytest.mark.parametrize(
    "hypotheses",
    [["age"], ["raceblack = raceother", "2 * age + log(lwt) = 0.5"], ["-age - 3 raceblack + (Intercept) = -2"],
     ["raceother:age + 1 = 0.5*raceblack:age - age"]],
)  # fmt: skip
def test_linear_hypothesis(hypotheses, family, same_printout):
    fit, made = fitted("bwt ~ race * age + log(lwt)", family, {})
    code = f"{made} car::linearHypothesis(fit, unlist(h)"
    same_printout(ps.linear_hypothesis(fit, hypotheses), f"{code})", d=d, h=hypotheses)
    for test in ("F", "Chisq"):
        ours = ps.linear_hypothesis(fit, hypotheses, test=test, vcov=ps.vcov_hc)
        same_printout(ours, f"{code}, test = '{test}', vcov. = sandwich::vcovHC)", d=d, h=hypotheses)


def test_a_hypothesis_as_a_matrix(same_printout):
    fit, made = fitted("bwt ~ race", "lm", {})
    code = f"{made} car::linearHypothesis(fit, rbind(c(0, 1, -1.5), c(1, 0, 0)), c(2, 3000))"
    same_printout(ps.linear_hypothesis(fit, [[0, 1, -1.5], [1, 0, 0]], [2, 3000]), code, d=d)


@pytest.mark.parametrize("place", [0, 1, 3, 4])
def test_likelihood_ratios_and_pseudo_r2(place, same_printout, same_numbers):
    fit, made = fitted(*MODELS[place])
    same_printout(ps.lrtest(fit), f"{made} lmtest::lrtest(fit)", d=d)
    last = fit.design.terms.labels[-1]
    same_printout(ps.lrtest(fit, last, ". ~ 1"), f"{made} lmtest::lrtest(fit, '{last}', . ~ 1)", d=d)
    complete = "d <- d[!is.na(d$holes), ];" if "holes" in fit.formula else ""
    code = f"{complete} {made} null <- logLik(update(fit, . ~ 1)); c(logLik(fit), null)"
    same_numbers(ps.pseudo_r2(fit).iloc[:2], code, 1e-7, d=d)
    if place in (0, 3):
        same_numbers(ps.pseudo_r2(fit), f"{made} capture.output(found <- pscl::pR2(fit)); found", 1e-7, d=d)


def test_avg_slopes(model, same_numbers):
    fit, made = model
    for arguments, code in [
        ({}, ""),
        ({"vcov": "HC1"}, ", vcov = 'HC1'"),
        ({"newdata": d[1:9]}, ", newdata = d[2:9, ]"),
    ]:
        ours, theirs = (
            ps.avg_slopes(fit, **arguments),
            f"{made} found <- marginaleffects::avg_slopes(fit{code});",
        )
        labels = rbridge.run(f"{theirs} paste(found$term, found$contrast)", d=d)
        assert list(ours["term"] + " " + ours["contrast"]) == list(labels)
        same_numbers(ours["estimate"], f"{theirs} found$estimate", 1e-6, d=d)
        # R's errors come from a rough numerical derivative.
        same_numbers(ours["std.error"], f"{theirs} found$std.error", 2e-3, d=d)


def test_avg_slopes_prints(same_printout):
    fit, made = fitted("bwt ~ race * smokes + age", "lm", {})
    # With its default step, R's errors are wrong in the fourth digit.
    code = f"{made} marginaleffects::avg_slopes(fit, numderiv = 'richardson'"
    same_printout(ps.avg_slopes(fit), f"{code})", d=d)
    same_printout(ps.avg_slopes(fit, variables="age"), f"{code}, variables = 'age')", d=d)


def test_a_column_named_type_is_averaged_over_every_row(same_numbers):
    """marginaleffects' own avg_slopes loses rows here, unlike the mean of its slopes."""
    table = d.rename(columns={"race": "type"})
    code = "d <<- d; found <- marginaleffects::slopes(lm(bwt ~ age * type, d), variables = 'age'); mean(found$estimate)"
    same_numbers(
        ps.avg_slopes(ps.lm("bwt ~ age * type", table), variables="age")["estimate"], code, 1e-7, d=table
    )


def test_dfbetas_and_terms(model, same_numbers):
    fit, made = model
    same_numbers(ps.dfbetas(fit), f"{made} dfbetas(fit)", 1e-6, 1e-9, d=d)
    new = d[:12].assign(race=d["race"].mask(d.index == 3))
    for rows, code in [(None, ""), (new, "new, ")]:
        ours = ps.predict(fit, rows, type="terms")
        theirs = f"{made} found <- predict(fit, {code}type = 'terms'); c(found, attr(found, 'constant'))"
        same_numbers(
            [*np.ravel(np.asarray(ours), "F"), ours.attrs["constant"]], theirs, 1e-6, 1e-9, d=d, new=new
        )


OWN = pd.DataFrame({"white.rest": [2, -1, -1], "a third": [0, 1 / 3, -1 / 3]})


@pytest.mark.parametrize("family", ["lm", "binomial"])
@pytest.mark.parametrize(
    "coding", ["contr.sum", "contr.helmert", "contr.SAS", "contr.poly", OWN, [[1], [0], [-1]]]
)
def test_contrasts_work_everywhere(coding, family, tmp_path, same_numbers):
    chosen = {"race": coding, "smokes": "contr.sum", "visits": "contr.treatment"}
    fit, made = fitted("low ~ race * smokes + visits + race:age", family, {"contrasts": chosen})
    assert list(ps.coef(fit).index) == list(rbridge.run(f"{made} names(coef(fit))", d=d))
    same_numbers(ps.coef(fit), f"{made} coef(fit)", 1e-7, d=d)
    assert ps.compare(fit, newdata=d[:20]).ok
    ps.write_rds(fit, path := tmp_path / "ours.rds")
    same_numbers(ps.predict(fit, d), "predict(readRDS(path), d)", 1e-7, d=d, path=str(path))
    rbridge.run(f"{made} saveRDS(fit, path)", d=d, path=str(tmp_path / "theirs.rds"))
    ps.write_model(fit, tmp_path / "fit.json")
    copies = [ps.read_rds(path), ps.read_rds(tmp_path / "theirs.rds"), ps.read_model(tmp_path / "fit.json")]
    for copy in [*copies, ps.update(ps.update(fit, ". ~ age"), fit.formula)]:
        np.testing.assert_allclose(ps.predict(copy, d), ps.predict(fit, d), 1e-7)
        pd.testing.assert_series_equal(ps.coef(ps.update(copy, data=d)), ps.coef(fit), rtol=1e-7)


def test_a_multinom_s_terms(same_numbers, same_printout, tmp_path):
    fit = ps.multinom("race ~ age + ht + visits * smokes", d, contrasts={"visits": "contr.sum"})
    made = """d <<- d; fit <- eval(quote(nnet::multinom(race ~ age + ht + visits * smokes, d, reltol = 1e-15,
        contrasts = list(visits = 'contr.sum'), maxit = 999, trace = FALSE)), globalenv());"""
    for type in (2, 3):
        same_numbers(ps.Anova(fit, type), f"{made} car::Anova(fit, type = {type})", 2e-3, d=d)
    same_printout(ps.lrtest(fit, "ht"), f"{made} lmtest::lrtest(fit, 'ht')", d=d)
    same_numbers(ps.pseudo_r2(fit), f"{made} capture.output(found <- pscl::pR2(fit)); found", 1e-6, d=d)
    ours = ps.avg_slopes(ps.update(fit, contrasts=None), variables=["age", "smokes"])[
        ["estimate", "std.error"]
    ]
    slopes = "as.data.frame(marginaleffects::avg_slopes(update(fit, contrasts = NULL), variables = c('age', 'smokes')))"
    same_numbers(ours, f"{made} {slopes}[c('estimate', 'std.error')]", 2e-3, d=d)
    chosen = ps.step(fit, scope="~ . + lwt + ui", trace=False)
    code = f"{made} library(nnet); capture.output(found <- step(fit, ~ . + lwt + ui)); found$anova[-1]"
    same_numbers(chosen.anova.iloc[:, 1:], code, 1e-5, d=d)
    assert ps.compare(fit).ok and isinstance(chosen, ps.Multinom)
    ps.write_rds(fit, tmp_path / "fit.rds")
    code = "predict(readRDS(path), d, type = 'probs')"
    same_numbers(ps.predict(fit, d, type="prob"), code, 1e-6, d=d, path=str(tmp_path / "fit.rds"))
