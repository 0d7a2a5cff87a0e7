"""A colleague's plain R, with nothing loaded, gets our numbers from a saved fit."""

import gzip
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pystats as ps
import rbridge


def simulated(rows, seed):
    rng = np.random.default_rng(seed)
    x, z, n = rng.uniform(1, 9, rows), rng.normal(size=rows), rng.integers(2, 12, rows)
    columns = {"x": x, "z": z, "n": n, "w": rng.uniform(0.5, 2, rows), "k": rng.binomial(n, 0.4)}
    columns |= {"y": np.exp(0.1 * x + rng.normal(0, 0.3, rows)), "pay rate": rng.normal(size=rows)}
    columns |= {
        "g": rng.choice(["b", "A", "é"], rows),
        "won": rng.choice(["no", "Yes"], rows),
        "flag": z > x - 5,
    }
    columns["o"] = pd.Categorical(rng.choice([1, 2, 3], rows), ordered=True)
    return pd.DataFrame(columns)


d, new = simulated(90, 1), simulated(10, 2).assign(x=np.linspace(3, 8, 10))
gappy = d.assign(x=d["x"].mask(d.index % 20 == 3))

FITS = {
    "text response": lambda: ps.glm("won ~ x + g * z + o + flag + `pay rate`", d, "binomial"),
    "bases": lambda: ps.lm("y ~ poly(x, 3) + scale(z) + ns(w, 3) + bs(n, df = 5, degree = 2)", d),
    "two in poly": lambda: ps.lm("y ~ poly(x, z, degree = 2) + scale(n, FALSE) + splines::ns(w, 1)", d),
    "subset": lambda: ps.glm("y ~ ns(x, 3) + g", gappy, ps.Gamma("log"), subset="z > -1", weights="w"),
    "arrays": lambda: ps.lm("y ~ poly(z, 2)", d, subset=d["n"] > 3, weights=(d["n"] - 4).clip(0).to_numpy()),
    "offsets": lambda: ps.glm("k ~ z + offset(log(w))", d, "poisson", offset="log(n) * h", env={"h": 0.5}),
    "env": lambda: ps.lm("y ~ poly(x, p) + cut(z, at) + I(w > 1/3)", d, env={"p": 2, "at": [-9, 0.1, 9]}),
    "trials": lambda: ps.glm("cbind(k, n - k) ~ z", d, "quasibinomial", weights="w"),
    "binomial trials": lambda: ps.glm("cbind(k, n - k) ~ z", d, ps.binomial("cloglog"), epsilon=1e-4),
    "aliased": lambda: ps.glm("won ~ x + I(2 * x) + z", gappy, "binomial", na_action="exclude"),
    "power": lambda: ps.glm("y ~ x", d, ps.quasi(ps.power(1 / 3), "mu"), engine="fast"),
    "dot": lambda: ps.lm("y ~ z:x + . - g", d[["y", "x", "g", "z"]]),
    "fitted by R": lambda: ps.glm("won ~ ns(x, 2)", d, "binomial", engine="r"),
}

COLLEAGUE = """
function(m) {
  plot(m)
  list(
    class = class(m)[1], printout = capture.output(summary(m)), table = coef(summary(m)), aic = AIC(m),
    anova = as.matrix(anova(m)), residuals = unname(residuals(m, "pearson")),
    predicted = lapply(predict(m, new, type = "response", se.fit = TRUE)[1:2], unname)
  )
}
"""


def in_plain_r(function, folder, count):
    """What the R function makes of 1.rds, 2.rds and so on, in a fresh Rscript."""
    ps.write_rds(new, folder / "new.rds")
    script = f"""
    options(width = 80); pdf(NULL); new <- readRDS("new.rds")
    saveRDS(lapply(lapply(paste0(1:{count}, ".rds"), readRDS), {function}), "figures.rds")
    """
    (folder / "script.R").write_text(script)
    command = [rbridge.installation().rscript, "--vanilla", "script.R"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return ps.read_rds(folder / "figures.rds")


@pytest.fixture(scope="module")
def colleague(tmp_path_factory):
    """Each fit, with what a fresh Rscript made of its file."""
    folder = tmp_path_factory.mktemp("colleague")
    fits = [make() for make in FITS.values()]
    for number, fit in enumerate(fits, start=1):
        ps.write_rds(fit, folder / f"{number}.rds")
    return dict(zip(FITS, zip(fits, in_plain_r(COLLEAGUE, folder, len(fits)), strict=True), strict=True))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.rds"


@pytest.mark.filterwarnings("ignore:Some values lie beyond")
@pytest.mark.parametrize("name", FITS)
def test_plain_r_gives_our_numbers(name, colleague):
    fit, r = colleague[name]
    assert r["class"] == fit.request.kind
    ours = ps.predict(fit, new, type="response", se_fit=True)
    assert_allclose(r["predicted"]["fit"], ours["fit"], rtol=1e-9)
    assert_allclose(r["predicted"]["se.fit"], ours["se_fit"])
    assert_allclose(r["residuals"], ps.residuals(fit, "pearson"), atol=1e-10)
    assert_allclose(r["aic"] or np.nan, fit.aic)
    assert_allclose(r["table"]["Std. Error"], ps.vcov(fit).pipe(np.diag)[ps.coef(fit).notna()] ** 0.5)


@pytest.mark.parametrize("name", FITS)
def test_plain_r_gives_our_tables(name, colleague):
    fit, r = colleague[name]
    assert_allclose(r["table"], ps.summary(fit).coefficients.dropna())
    assert_allclose(r["anova"].iloc[:, :3], ps.anova(fit).iloc[:, :3].astype(float), rtol=1e-6)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        (
            "subset",
            'glm(formula = y ~ ns(x, 3) + g, family = Gamma(link = "log"), data = gappy, weights = w, subset = z > -1)',
        ),
        ("arrays", "lm(formula = y ~ poly(z, 2), data = d, subset = subset, weights = weights)"),
        ("env", "lm(formula = y ~ poly(x, p) + cut(z, at) + I(w > 1/3), data = d)"),
    ],
)
def test_the_call_reads_naturally(name, call, colleague):
    assert call in " ".join(" ".join(colleague[name][1]["printout"]).split())


@pytest.mark.filterwarnings("ignore:Some values lie beyond")
@pytest.mark.parametrize("name", FITS)
def test_a_saved_fit_comes_back(name, path):
    fit = FITS[name]()
    ps.write_rds(fit, path)
    back = ps.read_rds(path)
    pd.testing.assert_series_equal(ps.coef(back), ps.coef(fit), check_exact=True)
    pd.testing.assert_series_equal(ps.fitted(back), ps.fitted(fit))
    pd.testing.assert_frame_equal(ps.predict(back, new, se_fit=True), ps.predict(fit, new, se_fit=True))


@pytest.mark.parametrize(
    ("fit", "code"),
    [
        (FITS["subset"], "glm(y ~ splines::ns(x, 3) + g, Gamma('log'), gappy, w, z > -1)"),
        (
            lambda: ps.lm("y ~ x * g + offset(z)", gappy, weights="w"),
            "lm(y ~ x * g + offset(z), gappy, weights = w)",
        ),
    ],
)
def test_the_object_has_the_parts_of_one_that_r_fitted(fit, code, path):
    ps.write_rds(fit(), path)
    compared = f"""
    ours <- readRDS(path); theirs <- {code}
    stopifnot(all.equal(as.matrix(anova(ours)), as.matrix(anova(theirs)), 1e-6, check.attributes = FALSE))
    ours$qr <- ours$qr[names(theirs$qr)]; theirs$qr <- unclass(theirs$qr)
    parts <- setdiff(names(Filter(Negate(is.null), theirs)), c("call", "terms", "formula", "data", "model"))
    close <- function(part) isTRUE(all.equal(ours[[part]], theirs[[part]], 1e-4, check.attributes = FALSE))
    as.list(Filter(Negate(close), parts))
    """
    assert rbridge.run(compared, path=path, gappy=gappy) == []


@pytest.mark.parametrize("formula", ["y ~ . - who", "y ~ g + poly(x, 2)", "y ~ g + I(x - mean(x)) + v"])
@pytest.mark.parametrize("fitter", [ps.glm, ps.lm])
def test_the_file_holds_nothing_that_the_model_did_not_use(fitter, formula, path):
    outside = d.index >= 80
    table = d[["y"]].assign(
        x=d["x"].mask(outside, 7.654321),
        g=pd.Categorical(d["g"].mask(outside, "SECRET level")),
        who=[f"SECRET {row % 5}" for row in d.index],
    )
    table.index = [f"SECRET row {row}" if row >= 80 else f"row {row}" for row in d.index]
    env = {"v": np.where(outside, 7.654321, d["z"]), "other": "SECRET value"}
    ps.write_rds(fitter(formula, table, subset=~outside, env=env), path)
    content = gzip.decompress(path.read_bytes())
    assert b"row 79" in content
    assert np.array(d["y"][0], ">f8").tobytes() in content
    for hidden in (b"SECRET", np.array(7.654321, ">f8").tobytes(), b"assemble", b"parts"):
        assert hidden not in content


def test_row_names_follow_the_index(path):
    cars = ps.data("mtcars")
    ps.write_rds(ps.lm("mpg ~ wt", cars, subset="cyl == 6"), path)
    assert list(rbridge.run("names(fitted(readRDS(path)))", path=path)) == list(cars.index[cars["cyl"] == 6])


def test_a_fit_that_r_disagrees_with_is_not_saved(path):
    path.write_text("kept")
    fit = ps.lm("y ~ x", d)
    wrong_errors = replace(fit, solution=replace(fit.solution, triangle=fit.solution.triangle * 1.001))
    wrong_data = replace(fit, request=replace(fit.request, data=d.assign(x=d["x"] + 1e-3)))
    wrong_eta = replace(fit, known={"eta": fit.eta + 1e-4})
    for wrong, what in [
        (wrong_errors, "standard errors"),
        (wrong_data, "values"),
        (wrong_eta, "linear predictor"),
    ]:
        with pytest.raises(ps.DataError, match=f"disagree on the {what}"):
            ps.write_rds(wrong, path)
    assert path.read_text() == "kept"
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.filterwarnings("ignore::pystats.PystatsWarning")
def test_a_separated_fit_keeps_our_stopping_point(path):
    fit = ps.glm("I(x > 5) ~ x + z", d, "binomial")
    ps.write_rds(fit, path)
    np.testing.assert_array_equal(rbridge.run("coef(readRDS(path))", path=path), ps.coef(fit))


def test_plain_r_predicts_and_summarises_a_multinom(tmp_path):
    fits = [
        ps.multinom("g ~ ns(x, 2) + won", gappy, weights="w", subset="z > -1"),
        ps.multinom("won ~ z", d),
        ps.multinom("cbind(k, rest = n - k) ~ z", d),
    ]
    for number, fit in enumerate(fits, start=1):
        ps.write_rds(fit, tmp_path / f"{number}.rds")
    function = """function(m) list(
      probs = as.matrix(predict(m, new, "probs")), errors = summary(m)$standard.errors, aic = AIC(m)
    )"""
    for fit, r in zip(fits, in_plain_r(function, tmp_path, len(fits)), strict=True):
        assert_allclose(r["probs"], ps.predict(fit, new, "probs").iloc[:, -r["probs"].shape[1] :])
        assert_allclose(r["errors"], fit.standard_errors, rtol=1e-6)
        assert_allclose(r["aic"], fit.aic)


def test_a_parsnip_fit_is_saved_as_its_glm(path):
    fit = ps.logistic_reg().fit("won ~ z", d.assign(won=ps.factor(d["won"])))
    ps.write_rds(fit, path)
    assert_allclose(rbridge.run("coef(readRDS(path))", path=path), ps.coef(fit))


def test_a_fit_on_dask_is_saved_without_rows(path):
    dask = pytest.importorskip("dask.dataframe")
    fit = ps.glm("k ~ log(x) + g", dask.from_pandas(d, 2), "quasipoisson")
    with pytest.warns(ps.PystatsWarning, match="does not hold its rows"):
        ps.write_rds(fit, path)
    r = rbridge.run("predict(readRDS(path), new, se.fit = TRUE)", path=path, new=new)
    assert_allclose(r["fit"], ps.predict(fit, new))
    assert r["se.fit"].isna().all()
    assert_allclose(ps.vcov(ps.read_rds(path)), ps.vcov(fit))
