"""threshold and error_matrix give the same over Dask partitions as in memory."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import pystats as ps
from pystats.base.provenance import Memory, remember

FRAME = pd.DataFrame(
    {
        "event": [1, 1, 0, 0, 0, 1, 0, np.nan, 1, 0, 0],
        "p": [0.9, 0.2, 0.1, 0.2, 0.7, np.nan, 0.3, 0.4, 0.8, 0.1, 0.2],
    }
)
FRAME["text"] = FRAME["event"].map({0: "no", 1: "Yes"})
FRAME["declared"] = ps.factor(FRAME["text"], levels=["Yes", "no"])


@pytest.fixture
def lazy():
    """Uneven partitions: two empty, one of each class alone, and one with only a missing truth."""
    edges = [0, 0, 2, 5, 5, 7, 8, 11]
    return dd.from_map(lambda start, stop: FRAME.iloc[start:stop], edges[:-1], edges[1:], meta=FRAME.iloc[:0])


def marked(p, memory):
    def with_mark(part):
        part = part.copy()
        remember(part, memory)
        return part

    return p.map_partitions(with_mark, meta=("p", float))


@pytest.mark.parametrize("truth", ["event", "text", "declared"])
def test_same_as_in_memory(lazy, truth):
    matrix = ps.error_matrix(lazy[truth], ps.threshold(lazy["p"]))
    assert str(matrix) == str(ps.error_matrix(FRAME[truth], ps.threshold(FRAME["p"])))
    assert matrix.n_missing == 2


@pytest.mark.parametrize("labels", [None, ["no", "Yes"]])
def test_threshold_stays_lazy(lazy, labels):
    result = ps.threshold(lazy["p"], 0.25, labels)
    assert isinstance(result, dd.Series)
    pd.testing.assert_series_equal(result.compute(), ps.threshold(FRAME["p"], 0.25, labels))


def test_unknown_categories_and_the_models_classes(lazy):
    estimate = ps.threshold(marked(lazy["p"], Memory(["no", "Yes"])))
    for truth in (lazy["text"].astype("category"), lazy["event"]):
        matrix = ps.error_matrix(truth, estimate)
        assert (matrix.tn, matrix.fn, matrix.fp, matrix.tp) == (5, 1, 1, 2)
    with pytest.raises(ps.ArgumentError, match="The model predicts 'Yes'"):
        ps.error_matrix(lazy["declared"], estimate)


def test_columns_of_a_parquet_set(lazy, tmp_path):
    lazy.to_parquet(tmp_path)
    stored = dd.read_parquet(tmp_path)
    matrix = ps.error_matrix(stored["text"], ps.threshold(stored["p"]))
    assert matrix.table.to_numpy().tolist() == [[5, 1], [1, 2]]


def test_log_odds_are_refused(lazy):
    with pytest.raises(ps.DataError, match="log-odds"):
        ps.error_matrix(lazy["event"], ps.threshold(marked(lazy["p"], Memory(is_link=True))))


def test_rows_are_never_realigned(lazy):
    estimate = ps.threshold(lazy["p"])
    with pytest.raises(ps.DataError, match="partitions"):
        ps.error_matrix(lazy["event"].repartition(npartitions=1), estimate)
    with pytest.raises(ps.DataError, match="lengths differ"):
        ps.error_matrix(lazy["event"].dropna(), estimate)
    with pytest.raises(ps.DataError, match="different indexes"):
        ps.error_matrix(lazy["event"].reset_index(drop=True), estimate)
    with pytest.raises(ps.ArgumentError, match="compute"):
        ps.error_matrix(FRAME["event"], estimate)
    with pytest.raises(ps.ArgumentError, match="compute"):
        ps.roc(lazy["event"], lazy["p"])
