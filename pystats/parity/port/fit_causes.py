"""Why two fits differ."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from pystats.base.hints import listing
from pystats.parity.port.causes import Cause, Sides, leak, missing_values, other_class, other_rows, split_cure
from pystats.parity.port.measures import gap, mirrored
from pystats.parity.port.pairing import is_close, same_terms, shared_columns
from pystats.parity.port.steps import Fit, Prediction

Predictions = Sequence[Prediction]


def fit_cause(
    a: Fit, b: Fit, our_predictions: Predictions, their_predictions: Predictions, who: Sides
) -> Cause:
    if a.method != b.method and not b.penalty:
        ours, theirs = (fit.method or "an ordinary regression" for fit in (a, b))
        return Cause(
            "another kind of model",
            f"{who.ours} has {ours}, and {who.theirs} has {theirs}.",
            "Fit the same model, with the same settings.",
        )
    if a.rows != b.rows:
        return _other_count(a, b, our_predictions, their_predictions, who)
    if not same_terms(a, b):
        return _other_terms(a, b, who)
    if not is_close(a.explained, b.explained):
        return Cause(
            "another response",
            "The predictors are the same, but the response has other values, or is in another order than they are.",
            "Check how the response is computed, and that it keeps the order of its rows.",
        )
    return _other_numbers(a, b, who)


def _other_count(a: Fit, b: Fit, ours: Predictions, theirs: Predictions, who: Sides) -> Cause:
    counts = f"{who.ours} fitted {a.rows:,} rows, and {who.theirs} {b.rows:,}."
    extra, is_split = b.rows - a.rows, "split" in a.hints
    if extra == a.omitted or (0 < extra < a.omitted and not is_split):
        return missing_values(
            f"{counts} {who.ours} left out {a.omitted:,} with a missing value.",
            "Drop the rows that lack one of the model's variables, after any split, and do not fill them in.",
        )
    if -extra == b.omitted and not a.omitted:
        return missing_values(
            f"{counts} Only {who.theirs} left out {-extra:,} with a missing value.",
            f"Fill in the missing values as {who.ours} does.",
        )
    held_out = [each for each in ours if not each.trained_on]
    if extra > 0 and any(
        extra in (each.rows, each.rows + each.missing + a.omitted)
        or any(other.trained_on and other.rows == each.rows for other in theirs)
        for each in held_out
    ):
        return leak(f"{counts} The extra rows are among those that it then predicts.")
    if "drop" in a.hints and extra > 2 * is_split:
        return missing_values(
            f"{counts} R first dropped incomplete rows, with {a.hints['drop']}.",
            "Call dropna() at the same point, before any split.",
        )
    return other_rows(counts, split_cure(a.hints, who))


def _as_dummies(numbers: list[dict[str, Any]], dummies: list[dict[str, Any]], rows: int) -> str | None:
    """The name of a column of numbers, if the other side has a column for nearly each of its values."""
    sizes = Counter(column["counts"][0] for column in dummies if len(column["counts"]) == 2)
    for column in numbers:
        counts = column["counts"]
        found = sizes & Counter(min(count, rows - count) for count in counts)
        # R gives an ordered factor the columns .L, .Q and so on.
        is_ordered = any(other["name"].endswith(".L") and other["counts"] == counts for other in dummies)
        if len(counts) > 2 and (found.total() >= len(counts) - 1 or is_ordered):
            return str(column["name"])
    return None


def _other_terms(a: Fit, b: Fit, who: Sides) -> Cause:
    shared = shared_columns(a, b)
    only_a = [column for column in a.columns if column not in shared]
    only_b = [column for column in b.columns if column not in shared_columns(b, a)]
    if a.rank > b.rank and (name := _as_dummies(b.columns, a.columns, a.rows)):
        return Cause(
            "a factor treated as a number",
            f"{who.ours} has a coefficient for each level of {name}, and {who.theirs} has one slope.",
            f"Make {name} a factor: factor(x) in pystats, C(x) in statsmodels, OneHotEncoder in scikit-learn.",
        )
    if a.rank < b.rank and (name := _as_dummies(a.columns, b.columns, a.rows)):
        return Cause(
            "a number treated as a factor",
            f"{who.ours} has one slope for {name}, and {who.theirs} has a coefficient for each of its values.",
            f"Keep {name} as one column of numbers.",
        )
    if a.columns and b.columns and not shared:
        return other_rows(
            f"Both fitted {a.rows:,} rows, but no column has the same values.", split_cure(a.hints, who)
        )
    if a.has_intercept != b.has_intercept:
        return Cause(
            "the intercept",
            f"Only {who.ours if a.has_intercept else who.theirs} has an intercept.",
            "With arrays, statsmodels needs sm.add_constant(X). A formula has an intercept unless it says - 1.",
        )
    only = [
        f"Only {side} has {listing(column['name'] for column in columns)}."
        for side, columns in ((who.ours, only_a), (who.theirs, only_b))
        if columns
    ]
    return Cause(
        "other terms",
        " ".join(only) or "The same variables are transformed or combined in another way.",
        "Use the same terms. If a column is on both sides, compare how it is computed and how its gaps are filled.",
    )


def _other_numbers(a: Fit, b: Fit, who: Sides) -> Cause:
    apart = gap(a.values, b.values, a.outcome != "numbers")
    size = f"The fitted values differ by up to {apart:.1e}"
    if a.outcome == b.outcome == "two classes" and gap(a.values, mirrored(b.values), True) < apart / 2:
        return other_class(
            f"The probabilities of {who.theirs} are 1 minus those of {who.ours}, so the signs are reversed.",
            "Code the response as 1 for the second level, and 0 for the first. "
            "statsmodels takes the first level of a text response.",
        )
    if (a.family, a.link) != (b.family, b.link) and not (a.method and b.penalty):
        return Cause(
            "another family or link",
            f"{who.ours} has {a.family}({a.link}), and {who.theirs} has {b.family}({b.link}).",
            "Use the same family and link. The default family is gaussian.",
        )
    if a.method.startswith("knn"):
        return Cause(
            "other distances",
            "The rows and columns are the same, but the columns are on other scales.",
            f"Scale the columns as {who.ours} does, or not at all if it does not.",
        )
    if a.method:
        name = a.method.partition(",")[0]
        return Cause(
            "other settings or conventions",
            f"{size}, with the same rows and terms.",
            f"Use ps.{name} with the same arguments, after the same seed. Other libraries have their own conventions.",
        )
    if b.penalty:
        return Cause(
            "a penalty",
            f"{size}, because {who.theirs} shrinks its coefficients ({b.penalty}).",
            "Fit with no penalty: LogisticRegression(C=np.inf), LinearRegression, or fit() in statsmodels.",
        )
    if (
        a.has_offset != b.has_offset
        or a.weighted != b.weighted
        or (b.converged and (a.weighted or a.has_offset))
    ):
        return Cause(
            "other weights or another offset",
            f"{size}, with the same rows and terms.",
            f"Give the same weights and offset as {who.ours}, and no class_weight.",
        )
    if not is_close(a.spread, b.spread) or not (is_close(a.mean, b.mean) or a.outcome != "numbers"):
        return Cause("another response", "The response is on another scale.", f"Use the units of {who.ours}.")
    early = "Raise max_iter, lower tol, and scale the columns; or pass solver='newton-cholesky'."
    if b.converged and not b.rows_known:
        return other_rows(
            f"{size}. It was probably fitted to other rows or values, or else it stopped early.",
            f"Fit both to the same rows, with missing values left out. If you did: {early}",
        )
    return Cause(
        "an early stop",
        f"{size}, with the same rows and terms: {who.theirs} did not reach the optimum.",
        early,
    )
