"""`read_file` on R's own files, and its dates against R's."""

from contextlib import suppress

import pandas as pd
import pytest

import pystats as ps
import rbridge


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.rda"


@pytest.mark.parametrize(
    "how", ["compress = FALSE", "compress = 'xz'", "compress = 'bzip2'", "ascii = TRUE", "version = 2"]
)
def test_a_workspace_of_one_table(path, how):
    rbridge.run(f"f <- function() 1; n <- 3; save(f, iris, n, file = path, {how})", path=path)
    pd.testing.assert_frame_equal(ps.read_file(path), rbridge.run("iris"))


def test_a_workspace_of_several_tables(path):
    rbridge.run("save(iris, mtcars, file = path)", path=path)
    with pytest.raises(ps.DataError, match='Choose one, as in sheet="iris"'):
        ps.read_file(path)
    pd.testing.assert_frame_equal(ps.read_file(path, sheet="mtcars"), rbridge.run("mtcars"))
    with pytest.raises(ps.DataError, match="Use read_file"):
        ps.read_csv(path)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("save(pi, file = path)", "no data frame"),
        ("save(list = character(), file = path)", "no data frame"),
        ("saveRDS(iris, path)", "name it .rds"),
        ("write.csv(iris, path)", "not a workspace"),
        ("save(iris, file = path); writeBin(readBin(path, 'raw', 600), path)", "cannot take a table"),
    ],
)
def test_other_workspaces_get_a_clear_error(path, code, message):
    rbridge.run(f"suppressWarnings({{ {code} }})", path=path)
    with pytest.raises(ps.DataError, match=message):
        ps.read_file(path)


@pytest.mark.parametrize("names", ["'x'", "c('iris', 'x')"])
def test_code_in_a_workspace_is_never_run(path, tmp_path, names):
    marker = tmp_path / "marker"
    rbridge.run(
        f"""scope <- list2env(list(iris = iris))
        do.call(delayedAssign, list("x", bquote(file.create(.(marker))), baseenv(), scope))
        save(list = {names}, file = path, envir = scope, eval.promises = FALSE, precheck = FALSE)""",
        path=path,
        marker=marker,
    )
    with suppress(ps.DataError):
        ps.read_file(path)
    assert not marker.exists()
    rbridge.run("load(path); x", path=path)
    assert marker.exists()


@pytest.mark.parametrize("name", ["t.xlsx", "t.rda", "t.rds"])
def test_a_date_has_rs_coefficient(tmp_path, name):
    made = rbridge.run(
        """sales <- data.frame(y = mtcars$mpg, day = as.Date("2020-01-01") + mtcars$hp)
        save(sales, file = file.path(folder, "t.rda"))
        saveRDS(sales, file.path(folder, "t.rds"))
        list(sales = sales, estimates = coef(lm(y ~ day, sales)))""",
        folder=tmp_path,
    )
    made["sales"].to_excel(tmp_path / "t.xlsx", index=False)
    fit = ps.lm("y ~ day", ps.read_file(tmp_path / name))
    assert ps.coef(fit).tolist() == pytest.approx(list(made["estimates"]), rel=1e-9)
