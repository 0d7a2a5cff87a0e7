"""Trees against R."""

from dataclasses import replace

import numpy as np
import pytest

import pystats as ps
import rbridge

CASES = {
    "regression": (0, {}, ""),
    "two classes": (2, {"cp": 0.003}, "cp = 0.003"),
    "five classes": (5, {"minbucket": 10}, "minbucket = 10"),
    "information": (3, {"parms": {"split": "information"}}, "parms = list(split = 'information')"),
    "prior": (2, {"parms": {"prior": [0.8, 0.2]}}, "parms = list(prior = c(.8, .2))"),
    "loss": (2, {"parms": {"loss": [[0, 1], [4, 0]]}}, "parms = list(loss = rbind(c(0, 1), c(4, 0)))"),
    "weights": (0, {"weights": "w"}, "weights = w"),
    "shallow": (
        2,
        {"control": ps.rpart_control(maxdepth=3, maxsurrogate=1)},
        "maxdepth = 3, maxsurrogate = 1",
    ),
    "only a root": (2, {"cp": 0.9}, "cp = 0.9"),
}


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_the_tree_is_r_s(case, gaps, simulated, same_printout, same_numbers):
    classes, options, code = CASES[case]
    whole = simulated(7, classes, 400, gaps).assign(w=np.resize([1, 2.5, 0.5], 400))
    d, new, formula = whole[:300], whole[300:], "y ~ a + b + c + group + grade"
    ps.set_seed(3)
    fit, grown = (
        ps.rpart(formula, d, **options),
        f"set.seed(3); m <- rpart::rpart({formula}, d, {code or 'cp = 0.01'})",
    )
    same_numbers(ps.runif(1), f"{grown}; runif(1)", d=d)
    same_printout(fit, grown, d=d)
    same_numbers(fit.cptable, f"{grown}; m$cptable", d=d)
    same_numbers(fit.variable_importance, f"{grown}; m$variable.importance", d=d)
    same_numbers(ps.predict(fit), f"{grown}; predict(m)", d=d)
    same_numbers(ps.predict(fit, new, "vector"), f"{grown}; predict(m, new, 'vector')", d=d, new=new)
    same_printout(ps.prune(fit, 0.03), f"{grown}; rpart::prune(m, 0.03)", d=d)
    same_numbers(ps.prune(fit, 0.03).cptable, f"{grown}; rpart::prune(m, 0.03)$cptable", d=d)
    assert ps.compare(ps.prune(fit, 0.03), newdata=new).ok
    ps.set_seed(3)
    assert str(ps.summary(ps.update(fit, engine="r"))) == str(ps.summary(fit))


@pytest.mark.parametrize("classes", [0, 3])
def test_the_summary_and_the_table_print_as_r_s(classes, simulated, capsys):
    d = simulated(8, classes, gaps=True)
    ps.set_seed(1)
    print(ps.summary(fit := ps.rpart("y ~ .", d)))
    ps.printcp(fit)
    code = "library(rpart); set.seed(1); m <- rpart(y ~ ., d); capture.output({summary(m); invisible(printcp(m))})"
    ours, theirs = capsys.readouterr().out.splitlines(), rbridge.run(code, d=d)
    assert [line.rstrip() for line in ours] == [line.rstrip() for line in theirs]


def test_a_large_tree_grows_on_threads(simulated, same_numbers):
    d = simulated(9, 2, 45_000, gaps=True)
    ps.set_seed(1)
    same_numbers(
        ps.rpart("y ~ .", d, xval=3).cptable, "set.seed(1); rpart::rpart(y ~ ., d, xval = 3)$cptable", d=d
    )


def test_another_tree_is_a_mismatch(simulated):
    fit = ps.rpart("y ~ .", simulated(1, 0))
    assert ps.compare(replace(fit, root=fit.root.pruned(0.05))).verdict.startswith("MISMATCH")


@pytest.mark.parametrize("use", [0, 1])
def test_rows_that_stop_short_of_a_leaf(use, simulated, same_printout, same_numbers):
    d, folds = simulated(7, 0, gaps=True), np.arange(240) % 5 + 1
    with pytest.warns(ps.PystatsWarning, match="R miscounts"):
        fit = ps.rpart("y ~ .", d, usesurrogate=use, maxsurrogate=1, xval=folds)
    grown = f"m <- rpart::rpart(y ~ ., d, usesurrogate = {use}, maxsurrogate = 1, model = TRUE)"
    same_printout(fit, grown, d=d)
    same_numbers(ps.predict(fit, d), f"{grown}; predict(m, d)", d=d)
    errors = "colSums((rpart::xpred.rpart(m, folds) - d$y)^2) / m$frame$dev[[1]]"
    same_numbers(fit.cptable["xerror"], f"{grown}; {errors}", d=d, folds=folds)
