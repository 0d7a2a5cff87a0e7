"""`run` and `call`: scope, errors, warnings and printed output."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest

from rbridge import BridgeError, RError, RWarning, call, run


def test_nothing_leaks_between_calls():
    run("made <- 1; options(contrasts = c('contr.sum', 'contr.poly'), OutDec = ',')", given=2)
    run("Sys.setlocale('LC_COLLATE', 'C')")
    assert run("exists('made') || exists('given')") is False
    assert run("getOption('contrasts')[[1]]") == "contr.treatment"
    assert run("format(0.5)") == "0.5"
    assert run("sort(c('B', 'a'))").tolist() == ["a", "B"]


def test_a_failed_call_leaves_no_sink(capsys):
    with pytest.raises(RError):
        run("sink(tempfile()); stop('midway')")
    run("cat('seen')")
    assert capsys.readouterr().out == "seen"


def test_the_random_stream_carries_on():
    call("set.seed", 1)
    assert call("runif", 1) == run("set.seed(1); runif(1)")


def test_variables_may_take_any_name():
    assert run("code + `a b` + list + scope", code=1, list=2, scope=3, **{"a b": 4}) == 10


def test_call_takes_names_and_functions():
    assert call("stats::median", [1, 5, None], **{"na.rm": True}) == 3
    assert call("+", 1, 2) == 3
    assert call(run("function(x, by) x * by"), 2, by=4) == 8
    assert call("is.null", None) is True


@pytest.mark.parametrize("name", ["file.create('made')", "base::file.create('made'); c"])
def test_a_function_name_is_never_run_as_code(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(RError, match=r"not find|not found|not an exported object"):
        call(name)
    assert not list(tmp_path.iterdir())


def test_a_frame_is_passed_by_symbol():
    frame = pd.DataFrame({"x": np.arange(500.0), "y": np.arange(500) % 2})
    fit = call("glm", "y ~ x", family="binomial", data=frame)
    assert run("is.name(fit$call$data)", fit=fit) is True


def test_weights_reach_a_model_even_beside_a_column_of_that_name():
    frame = pd.DataFrame({"y": [0.0, 1.0], "weights": [1, 1]})
    for formula in ("y ~ 1", run("y ~ 1")):
        fit = call("lm", formula, data=frame, weights=[1, 3])
        assert call("coef", fit).item() == pytest.approx(0.75)


def test_an_error_keeps_its_message_classes_and_call():
    with pytest.raises(RError) as caught:
        run("f <- function(x) stop(errorCondition('é 100%', class = 'mine', call = sys.call())); f(1)")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (str(error), error.classes, error.call) == ("é 100%", ("mine", "error", "condition"), "f(1)")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("1 +", "unexpected end of input"),
        ("f <- function() f(); f()", "nested too deeply|stack usage"),
        ("numeric(1e15)", "cannot allocate"),
        ("library(notInstalled)", "pystats install-r --with notInstalled"),
        ("not.installed::f()", "pystats install-r --with not.installed"),
        ("options(warn = 2); warning('strict')", "converted from warning"),
        ("stop(simpleCondition('not an error class'))", "not an error class"),
        ("invokeRestart('abort')", "without a value"),
        ("x <- 1; for (i in 1:500) x <- list(x); x", "nested"),
    ],
)
def test_failures_are_errors_and_r_goes_on(code, message):
    process = call("Sys.getpid")
    with pytest.raises(BridgeError, match=message):
        run(code)
    assert call("Sys.getpid") == process


def test_warnings_are_pythons_and_point_at_the_caller():
    with pytest.warns(RWarning) as caught:
        assert np.isnan(run("warning('first'); sqrt(-1)"))
    assert [str(warning.message) for warning in caught] == ["first", "NaNs produced"]
    assert (caught[1].message.call, caught[1].filename) == ("sqrt(-1)", __file__)
    assert "simpleWarning" in caught[1].message.classes


def test_a_warning_before_an_error_is_kept():
    with pytest.warns(RWarning, match="clue"), pytest.raises(RError):
        run("warning('clue'); stop('end')")


def test_a_warning_raised_as_an_error_does_not_break_the_pipe():
    with warnings.catch_warnings(action="error"), pytest.raises(RWarning):
        run("warning('w')")
    assert run("1L") == 1


def test_output_goes_to_pythons_streams(capsys):
    run("print(1); cat('é'); message('note'); 2")
    assert capsys.readouterr() == ("[1] 1\né", "note\n")


@pytest.mark.parametrize(
    "code",
    [
        "cat(strrep('x', 2e6))",
        "cat(rawToChar(as.raw(1:255)))",
        "system('echo from a shell; cat')",
        "readLines('stdin')",
        "closeAllConnections()",
        "parallel::mclapply(1:2, print, mc.cores = 2)",
    ],
)
def test_nothing_that_r_prints_or_reads_touches_the_pipe(code):
    assert run(f"{code}; x", x=7, timeout=30) == 7


def test_r_follows_the_working_folder(tmp_path, monkeypatch):
    (folder := tmp_path / "é b").mkdir()
    monkeypatch.chdir(folder)
    run("writeLines('here', 'note.txt'); setwd('..')")
    assert run("readLines('note.txt')") == "here"


def test_memory_stays_flat_over_many_fits():
    frame = pd.DataFrame({"x": np.arange(2000.0), "y": np.arange(2000) % 2})

    def megabytes_after(fits):
        for _ in range(fits):
            run("lm(y ~ x, d)", d=frame)
        return run("sum(gc()[, 2])")

    settled = megabytes_after(20)
    assert megabytes_after(200) < settled + 1  # the frames alone come to 4.8
