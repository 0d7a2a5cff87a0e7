"""Firth's method against logistf."""

import re

import numpy as np
import pytest

import pystats as ps
import rbridge

pytestmark = pytest.mark.filterwarnings("ignore::rbridge.RWarning")
d = ps.data("birthwt")
d = d.assign(race=ps.factor(d["race"]), holes=d["lwt"].mask(d.index % 11 == 0), w=1 + d.index % 3)
TIGHT = """control = logistf::logistf.control(maxit = 9999, lconv = 1e-11, gconv = 1e-9, xconv = 1e-10),
    plcontrol = logistf::logistpl.control(maxit = 9999, lconv = 1e-10, xconv = 1e-9)"""
MODELS = [
    ("low ~ age + race + smoke", {}),
    ("low ~ holes * smoke + factor(ptl)", {"weights": "w"}),
    ("low ~ I(bwt < 2400) + age", {"alpha": 0.1}),
    ("low ~ 0 + race + offset(lwt / 100)", {}),
    ("ht ~ ui + age", {"pl": False}),
]


def both(formula, arguments):
    fit = ps.logistf(formula, d, **arguments)
    call = ", ".join(map(" = ".join, fit.request.r_arguments().items()))
    return fit, f"d <<- d; fit <- eval(quote(logistf::logistf({call}, {TIGHT})), globalenv());"


@pytest.mark.parametrize(("formula", "arguments"), MODELS)
def test_estimates_intervals_and_tests(formula, arguments, same_numbers):
    fit, made = both(formula, arguments)
    table = ps.coef(ps.summary(fit)).drop(columns=["Chisq", "method"])
    code = f"{made} with(fit, c(coefficients, sqrt(diag(var)), ci.lower, ci.upper, prob))"
    same_numbers(table, code, 1e-6, 1e-12, d=d)
    same_numbers([fit.penalised, ps.nobs(fit)], f"{made} c(fit$loglik[[1]], fit$n)", d=d)
    if fit.design.terms.intercept:
        same_numbers(fit.null_penalised, f"{made} fit$loglik[[2]]", d=d)
    assert ps.compare(fit).ok


@pytest.mark.parametrize("place", [0, 4])
def test_printouts_but_for_the_last_digits(place):
    fit, made = both(*MODELS[place])
    smaller = ps.update(fit, ". ~ . - age")
    ours = [fit, ps.summary(fit), ps.confint(fit), ps.drop1(fit), ps.anova(fit, smaller)]
    code = f"""{made} fit$call[c('control', 'plcontrol')] <- NULL; fit$call[[1]] <- quote(logistf); library(logistf)
    paste(capture.output(fit, summary(fit) -> x, cat('\\n'), confint(fit), drop1(fit),
        anova(fit, logistf({smaller.formula}, d))), collapse = '\\n')"""

    def blurred(text):
        return [re.sub(r"(\.\d{4})\d+", r"\1", line.rstrip()) for line in text.splitlines() if line.strip()]

    mine, theirs = blurred("\n".join(map(str, ours))), blurred(rbridge.run(code, d=d))
    place = next(place for place, line in enumerate(theirs) if line.startswith("Wald test"))
    assert theirs.pop(place).split()[3] in mine.pop(place + 1)
    wald = rbridge.run(f"{made} drop(coef(fit)[-1] %*% solve(fit$var[-1, -1], coef(fit)[-1]))", d=d)
    assert float(mine.pop(place).split()[3]) == pytest.approx(wald, abs=1e-3)
    assert mine == theirs


def test_predictions_and_files(tmp_path, same_numbers):
    fit, made = both(*MODELS[0])
    same_numbers(ps.predict(fit, d, se_fit=True), f"{made} predict(fit, d, se.fit = TRUE)[1:2]", 1e-7, d=d)
    ps.write_rds(fit, path := tmp_path / "fit.rds")
    code = "predict(readRDS(path), d, type = 'response')"
    same_numbers(ps.predict(fit, d, type="response"), code, 1e-7, d=d, path=str(path))
    ps.write_model(fit, tmp_path / "fit.json")
    assert str(ps.summary(ps.read_model(tmp_path / "fit.json"))) == str(ps.summary(fit))


def test_separation_offers_it():
    with pytest.warns(ps.SeparationWarning, match="logistf"):
        ps.glm("low ~ bwt", d, "binomial")
    assert np.isfinite(ps.confint(ps.logistf("low ~ bwt", d))).all(axis=None)
