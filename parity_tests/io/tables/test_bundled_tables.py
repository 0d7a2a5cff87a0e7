"""The bundled tables against the R packages that they came from."""

import pandas as pd
import pytest

import pystats as ps
import rbridge

SOURCES = {"Boston": "MASS", "Default": "ISLR", "Smarket": "ISLR", "mtcars": "datasets", "iris": "datasets"}
SOURCES |= dict.fromkeys(["Weekly", "Caravan", "Auto", "Carseats", "Wage", "Hitters"], "ISLR") | {
    "birthwt": "MASS"
}


@pytest.mark.parametrize("name", SOURCES)
def test_values_types_and_levels_are_identical(name):
    assert rbridge.run(f"identical(as.list(ours), as.list({SOURCES[name]}::{name}))", ours=ps.data(name))


def test_mtcars_keeps_its_row_names():
    assert list(ps.data("mtcars").index) == list(rbridge.run("rownames(mtcars)"))


def test_r_gets_the_known_spam_model_from_email():
    found = rbridge.run(
        """set.seed(123, sample.kind = "Rejection")
        split <- rsample::initial_split(email, prop = 0.8, strata = spam)
        formula <- spam ~ num_char + to_multiple + winner + format + re_subj
        fit <- glm(formula, binomial, rsample::training(split))
        test <- rsample::testing(split)
        c(deviance(fit), table(test$spam, predict(fit, test, type = "response") > 0.25))""",
        email=ps.data("email"),
    )
    deviance, *cells = pd.Series(found)
    assert deviance == pytest.approx(1569.987823, abs=1e-6)
    assert cells == [616, 33, 99, 37]


def test_a_table_from_any_package():
    assert ps.data("birthwt", package="MASS").shape == (189, 10)
    assert ps.levels(ps.data("survey", package="MASS")["Smoke"]) == ["Heavy", "Never", "Occas", "Regul"]
    assert ps.data("Titanic", package="datasets")["Freq"].sum() == 2201
    assert ps.data("beaver1", package="datasets").shape == (114, 4)
    assert ps.data("ChickWeight", package="datasets").shape == (578, 4)
    assert "Boston" in ps.data(package="MASS").index
    with pytest.raises(ps.ArgumentError, match="Did you mean 'birthwt'"):
        ps.data("birthwgt", package="MASS")
    with pytest.raises(ps.DataError, match="install-r --with notapackage"):
        ps.data("x", package="notapackage")
