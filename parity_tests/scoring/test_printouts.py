"""table against base R, confusion_matrix against caret, and error_matrix against caret's counts."""

import numpy as np
import pandas as pd
import pytest

import pystats as ps
import rbridge


def printed(code, **variables):
    lines = f"options(width = 80); paste(capture.output(print({code})), collapse = '\\n')"
    return np.ravel(rbridge.run(lines, **variables))[0]


RNG = np.random.default_rng(1)
COLUMNS = pd.DataFrame(
    {
        "text": RNG.choice(["no", "Yes", "a long label", "é", "漢字"], 300),
        "gaps": pd.Series(RNG.choice([0.5, 1, 1e5, np.nan], 300)),
        "logical": RNG.random(300) > 0.9,
        "wide": RNG.integers(1, 60, 300),
        "a_long_name_for_a_factor": pd.Categorical(RNG.choice(["z", "y"], 300), ["z", "unused", "y"]),
    }
)


@pytest.mark.parametrize("use_na", ["no", "ifany", "always"])
@pytest.mark.parametrize("first", COLUMNS)
def test_table(first, use_na):
    for names in ([first], *([first, second] for second in COLUMNS if second != first)):
        expected = printed(f"with(d, table({', '.join(names)}, useNA = '{use_na}'))", d=COLUMNS)
        assert str(ps.table(*(COLUMNS[name] for name in names), use_na=use_na)) == expected


def test_table_without_names_or_rows():
    a, b = COLUMNS["text"].to_numpy(), COLUMNS["logical"].to_numpy()
    assert str(ps.table(a, b)) == printed("table(d$text, d$logical)", d=COLUMNS)
    assert str(ps.table(a)) == printed("table(d$text)", d=COLUMNS)
    assert str(ps.table([])) == printed("table(c())")
    assert str(ps.table([], [])) == printed("table(c(), c())")


def rows_of(counts):
    """A frame with these counts of prediction (rows) against truth (columns), and two incomplete rows."""
    levels = ["a", "b", "c", "fourth class", "fifth class", "sixth class", "seventh class"][: len(counts)]
    guess, y = (np.repeat(axis.ravel(), np.ravel(counts)) for axis in np.indices(np.shape(counts)))
    codes = {"guess": [*guess, -1, 0], "y": [*y, 0, -1]}
    return pd.DataFrame({name: pd.Categorical.from_codes(values, levels) for name, values in codes.items()})


TABLES = [
    [[616, 33], [99, 37]],
    [[57, 10], [7, 26]],
    [[5, 2], [0, 0]],
    [[5, 0], [2, 0]],
    [[7, 0], [0, 0]],
    [[5, 0], [0, 2]],
    [[0, 3], [4, 0]],
    [[3, 1], [1, 1]],
    [[100, 13], [10, 37]],
    [[900, 40], [38, 800]],
    [[900, 40], [12, 800]],
    [[900, 60], [3, 800]],
    [[9000, 900], [3, 8000]],
    [[9627, 228], [40, 105]],
    [[3, 1, 0], [0, 1, 2], [0, 0, 0]],
    [[3, 0, 0], [1, 1, 0], [0, 2, 0]],
    [[0, 4, 1], [2, 9, 3], [5, 1, 7]],
    RNG.integers(0, 9, (7, 7)).tolist(),
    *RNG.integers(1, 90, (8, 2, 2)).tolist(),
]


@pytest.mark.parametrize("counts", TABLES, ids=lambda counts: str(counts)[:30])
def test_confusion_matrix(counts):
    d = rows_of(counts)
    for positive, mode in [(None, "sens_spec"), ("b", "everything"), ("b", "prec_recall")]:
        call = (
            f"caret::confusionMatrix(d$guess, d$y, {repr(positive) if positive else 'NULL'}, mode = '{mode}')"
        )
        ours = ps.confusion_matrix(d["guess"], d["y"], positive, mode=mode)
        assert str(ours) == printed(call, d=d)
    numbers = rbridge.run(f"m <- {call}; unname(c(m$overall, t(m$byClass)))", d=d)
    np.testing.assert_allclose([*ours.overall, *np.ravel(ours.by_class)], numbers, rtol=1e-9)


def test_confusion_matrix_of_a_table():
    d = rows_of(TABLES[0])
    ours = ps.confusion_matrix(ps.table(d["guess"], d["y"]))
    assert str(ours) == printed("caret::confusionMatrix(with(d, table(guess, y)))", d=d)


def test_confusion_matrix_reorders_the_predictions_with_a_warning():
    d = rows_of(TABLES[0])
    d["guess"] = ps.relevel(d["guess"], "b")
    with pytest.warns(rbridge.RWarning, match="not in the same order"):
        expected = printed("caret::confusionMatrix(d$guess, d$y)", d=d)
    with pytest.warns(ps.PystatsWarning, match="not in the same order"):
        assert str(ps.confusion_matrix(d["guess"], d["y"])) == expected


@pytest.mark.parametrize("counts", TABLES[:7], ids=str)
@pytest.mark.parametrize("positive", ["a", "b"])
def test_error_matrix(counts, positive):
    d = rows_of(counts)
    m = ps.error_matrix(d["y"], d["guess"], positive)
    expected = rbridge.run(
        f"""m <- caret::confusionMatrix(d$guess, d$y, '{positive}')
        unname(c(m$table, m$overall[c('Accuracy', 'AccuracyNull')],
                 m$byClass[c('Sensitivity', 'Specificity', 'Precision')]))""",
        d=d,
    )
    ours = [*np.ravel(m.table), m.accuracy, m.base_accuracy, m.sensitivity, m.specificity, m.precision]
    np.testing.assert_allclose(ours, expected, rtol=1e-12)
