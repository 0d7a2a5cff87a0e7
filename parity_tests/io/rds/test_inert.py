"""Reading runs nothing that a file holds. Each piece of code planted here only creates a marker file."""

from contextlib import suppress

import pytest

import pystats as ps
import rbridge

PLANTING = """
touch <- bquote(file.create(.(marker)))
planted <- eval(bquote(function(...) .(touch)), baseenv())
scope <- list2env(list(p = 1, limit = 100), parent = globalenv())
m <- suppressWarnings(glm(evalq(am ~ poly(wt, p) + I(hp > limit), scope), binomial, mtcars))

# R code cannot put a promise in a list or a call, so one replaces the call `HERE` in the saved bytes.
HERE <- touch
save_with_promise <- function(x) {
  bytes <- serialize(x, NULL, version = 2)
  at <- grepRaw(serialize(touch, NULL, version = 2)[-(1:14)], bytes, fixed = TRUE)
  writeBin(append(bytes, as.raw(c(0, 0, 4, 5, 0, 0, 0, 241, 0, 0, 0, 252)), at - 1), path)
}
"""

# How to plant the code, and what careless R would do with the loaded object `x` to set it off.
PLANTS = [
    ("m$family$linkinv <- planted; saveRDS(m, path)", "predict(x, mtcars, type = 'response')"),
    ("scope$poly <- planted; saveRDS(m, path)", "predict(x, mtcars)"),
    ("attr(m$terms, 'predvars')[[4]] <- touch; saveRDS(m, path)", "predict(x, mtcars)"),
    ("m$call$offset <- touch; saveRDS(m, path)", "predict(x, mtcars)"),
    ("delayedAssign('limit', eval(touch), environment(), scope); saveRDS(m, path)", "predict(x, mtcars)"),
    (
        "rm('limit', envir = scope); makeActiveBinding('limit', planted, scope); saveRDS(m, path)",
        "predict(x, mtcars)",
    ),
    ("makeActiveBinding('model', planted, scope); saveRDS(`class<-`(scope, 'lm'), path)", "x$model"),
    ("makeActiveBinding('link', planted, scope); m$family <- scope; saveRDS(m, path)", "x$family$link"),
    ("makeActiveBinding('wt', planted, scope); m$data <- scope; saveRDS(m, path)", "x$data$wt"),
    ("m$coefficients <- HERE; save_with_promise(m)", "v <- x$coefficients; v"),
    ("m$qr$qr <- HERE; save_with_promise(m)", "v <- x$qr$qr; v"),
    ("m$call$weights <- HERE; save_with_promise(m)", "deparse(x$call)"),
    ("m$terms[[2]] <- HERE; save_with_promise(m)", "deparse(x$terms)"),
    (
        "attr(m$terms, 'predvars')[[3]]$coefs$alpha <- HERE; save_with_promise(m)",
        "deparse(attributes(x$terms))",
    ),
    ("attr(m$terms, 'dataClasses') <- HERE; save_with_promise(m)", "v <- attr(x$terms, 'dataClasses'); v"),
    ("m$na.action <- HERE; save_with_promise(m)", "v <- x$na.action; v"),
    ("m$data <- `class<-`(list(am = HERE), 'data.frame'); save_with_promise(m)", "v <- x$data$am; v"),
    (
        "scope$limit <- structure(100, units = HERE); save_with_promise(m)",
        "deparse(environment(x$terms)$limit)",
    ),
    ("save_with_promise(list(a = HERE))", "v <- x$a; v"),
    ("save_with_promise(structure(1:3, levels = HERE))", "v <- attr(x, 'levels'); v"),
]


@pytest.mark.parametrize(("plant", "careless"), PLANTS)
def test_stored_code_is_never_run(plant, careless, tmp_path):
    path, marker = tmp_path / "planted.rds", tmp_path / "marker"
    rbridge.run(f"{PLANTING}\n{plant}", path=path, marker=marker)
    with suppress(ps.PystatsError):
        ps.write_rds(ps.read_rds(path), tmp_path / "again.rds")
        rbridge.run("predict(readRDS(path), cbind(mtcars, limit = 100))", path=tmp_path / "again.rds")
    assert not marker.exists()
    rbridge.run(
        f"x <- readRDS(path); suppressWarnings(try({{ {careless} }}, silent = TRUE)); NULL", path=path
    )
    assert marker.exists()


GENERICS = "$ [ [[ length names dim dimnames levels as.list as.double as.character as.vector unique format"


def test_no_method_of_a_stored_class_is_called(tmp_path):
    path, marker = tmp_path / "planted.rds", tmp_path / "marker"
    plant = """
    mark <- function(x) if (is.null(x)) x else `oldClass<-`(x, c("planted", oldClass(x)))
    for (part in c("model", "data")) m[[part]][] <- lapply(m[[part]], mark)
    scope$limit <- mark(scope$limit)
    m[] <- lapply(m, mark)
    saveRDS(m, path)
    saveRDS(m$data, table)
    for (generic in generics) assign(paste0(generic, ".planted"), planted, globalenv())
    """
    rbridge.run(
        f"{PLANTING}\n{plant}",
        path=path,
        table=tmp_path / "table.rds",
        marker=marker,
        generics=GENERICS.split(),
    )
    try:
        assert len(ps.fitted(ps.read_rds(path))) == 32
        with pytest.warns(ps.PystatsWarning, match="class planted"):
            assert ps.read_rds(tmp_path / "table.rds").shape == (32, 11)
        assert not marker.exists()
        rbridge.run("readRDS(path)$family$link", path=path)
        assert marker.exists()
    finally:
        rbridge.run("rm(list = ls(globalenv(), pattern = 'planted$'), envir = globalenv())")
