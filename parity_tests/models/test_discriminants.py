"""lda, qda and naive Bayes against R."""

import numpy as np
import pytest

import pystats as ps
import rbridge


@pytest.mark.parametrize("name", ["lda", "qda"])
@pytest.mark.parametrize(("seed", "classes"), [(1, 2), (2, 3), (3, 4)])
def test_the_printout_and_predictions_are_r_s(name, seed, classes, simulated, same_printout, same_numbers):
    d = simulated(seed, classes, gaps=True)
    fit, code = getattr(ps, name)("y ~ a + b + log(c + 9)", d), f"MASS::{name}(y ~ a + b + log(c + 9), d)"
    same_printout(fit, code, d=d)
    predicted = ps.predict(fit, d)
    same_numbers(predicted["posterior"].astype(float), f"predict({code}, d)$posterior", d=d)
    if name == "lda":
        same_numbers(predicted["x"].astype(float), f"predict({code}, d)$x", d=d)
    assert ps.compare(fit, newdata=d).ok


def test_a_prior_and_collinear_columns(simulated, same_numbers):
    d = simulated(4, 3).assign(twice=lambda d: 2 * d["b"])
    with pytest.warns(ps.PystatsWarning, match="collinear"):
        fit = ps.lda("y ~ .", d, prior=[0.6, 0.3, 0.1])
    same_numbers(
        ps.predict(fit, type="prob"), "predict(MASS::lda(y ~ ., d, prior = c(.6, .3, .1)))$posterior", d=d
    )


def test_tied_probabilities_use_r_s_draws():
    d = {"x": [-2.0, -1, 1, 2], "y": list("aabb")}
    code = (
        "set.seed(2); c(as.integer(predict(MASS::lda(y ~ x, d), data.frame(x = rep(0, 30)))$class), runif(1))"
    )
    ps.set_seed(2)
    codes = ps.predict(ps.lda("y ~ x", d), {"x": np.zeros(30)})["class"].cat.codes + 1
    assert [*codes, *ps.runif(1)] == list(rbridge.run(f"d <- as.data.frame(d); {code}", d=d))


@pytest.mark.parametrize("laplace", [0, 0.5])
def test_naive_bayes_with_gaps_an_unused_level_and_a_far_outlier(
    laplace, simulated, same_printout, same_numbers
):
    d = simulated(5, 3, gaps=True).assign(
        flag=lambda d: d["y"] == "A", group=lambda d: d["group"].cat.add_categories("u")
    )
    new = d.head(40).assign(b=np.linspace(-60, 60, 40))
    fit, code = ps.naive_bayes("y ~ .", d, laplace), f"e1071::naiveBayes(y ~ ., d, laplace = {laplace})"
    same_printout(fit, code, d=d)
    same_numbers(ps.predict(fit, new, "raw"), f"predict({code}, new, 'raw')", atol=1e-200, d=d, new=new)
    same_numbers(
        ps.predict(fit, d, "raw", threshold=0.1, eps=0.05), f"predict({code}, d, 'raw', 0.1, 0.05)", d=d
    )
    assert ps.compare(fit, newdata=d).ok


def test_text_is_smoothed_as_a_factor_is(simulated, same_numbers):
    d = simulated(6, 2)
    with pytest.warns(ps.PystatsWarning, match="R leaves laplace out"):
        fit = ps.naive_bayes("y ~ group", d.astype({"group": str}), 1)
    same_numbers(fit.tables["group"], "e1071::naiveBayes(y ~ group, d, laplace = 1)$tables", d=d)
