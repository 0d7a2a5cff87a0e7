"""`pystats glm` against the same workflow in R."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import pystats as ps
import rbridge
from pystats.cli.app import app

FORMULA = "gears ~ miles.per.gallon + size"


@pytest.fixture
def cars(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rbridge.run(
        """cars <- with(mtcars, data.frame(
          `miles per gallon` = replace(mpg, 3, NA), size = ifelse(carb > 2, "Large", "small"),
          gears = ifelse(am == 1, "Yes", "no"), check.names = FALSE))
        write.csv(cars, file.path(folder, "cars.csv"), row.names = FALSE)
        save(cars, file = file.path(folder, "cars.RData"))
        saveRDS(cars, file.path(folder, "cars.rds"))""",
        folder=str(tmp_path),
    )
    return tmp_path


def glm(name, *arguments):
    return CliRunner().invoke(app, ["glm", name, FORMULA, "--family", "binomial", *arguments])


@pytest.mark.parametrize("name", ["cars.csv", "cars.rds", "cars.RData"])
def test_the_split_fit_and_predictions_are_rs(cars, name):
    outcome = glm(name, "--prop", "0.7", "--seed", "4", "--json", "--compare", "--predictions", "out.csv")
    assert outcome.exit_code == 0, outcome.output
    expected = rbridge.run(
        """cars <- read.csv(path)
        cars$gears <- factor(cars$gears, c("no", "Yes"))
        cars$row <- seq_len(nrow(cars))
        set.seed(4)
        split <- rsample::initial_split(cars, prop = 0.7)
        fit <- glm(as.formula(formula), binomial, rsample::training(split))
        test <- rsample::testing(split)
        list(deviance = deviance(fit), rows = test$row, p = unname(predict(fit, test, type = "response")))""",
        path=str(cars / "cars.csv"),
        formula=FORMULA,
    )
    data, written = json.loads(outcome.stdout), ps.read_csv("out.csv")
    assert data["compare"]["ok"]
    assert data["deviance"] == pytest.approx(expected["deviance"], rel=1e-9)
    assert written["row"].tolist() == list(expected["rows"])
    assert written["probability"].tolist() == pytest.approx(list(expected["p"]), rel=1e-7, nan_ok=True)


def test_the_first_class_as_positive_still_agrees_with_r(cars):
    data = json.loads(glm("cars.csv", "--positive", "no", "--cutoff", "0.8", "--json", "--compare").stdout)
    found = rbridge.run(
        """fit <- glm(gears == "no" ~ miles.per.gallon + size, binomial, read.csv(path))
        mean(fitted(fit)[fit$y == 1] > 0.8)""",
        path=str(cars / "cars.csv"),
    )
    assert data["compare"]["ok"]
    assert data["error_matrix"]["sensitivity"] == pytest.approx(found)


def test_a_mismatch_is_exit_status_1_and_is_in_the_report(cars, monkeypatch):
    real = ps.compare

    def on_other_numbers(fit, **arguments):
        nudged = fit.request.data.assign(**{"miles.per.gallon": lambda cars: cars["miles.per.gallon"] + 1})
        return real(replace(fit, request=replace(fit.request, data=nudged)), **arguments)

    monkeypatch.setattr(ps, "compare", on_other_numbers)
    outcome = glm("cars.csv", "--compare", "--report", "out.html")
    assert outcome.exit_code == 1
    assert "MISMATCH" in outcome.stdout
    assert "MISMATCH" in (cars / "out.html").read_text(encoding="utf-8")


def test_an_rds_that_is_no_table(cars):
    rbridge.run("saveRDS(glm(am ~ wt, binomial, mtcars), path)", path=str(cars / "model.rds"))
    assert "not a data frame" in str(glm("model.rds").exception)
