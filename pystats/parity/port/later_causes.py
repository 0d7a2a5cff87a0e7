"""Why predictions, tables or areas differ, where the steps before them agree."""

from scipy.special import expit, ndtr

from pystats.parity.port.causes import Cause, Sides, leak, missing_values, other_class, other_rows, split_cure
from pystats.parity.port.steps import Figure, Fit, Prediction, Step, Table
from pystats.parity.port.tables import rows_moved, shown

_INVERSE_LINKS = {"logit": expit, "probit": ndtr}


def is_leak(ours: Step | None, theirs: Step | None) -> bool:
    """Whether only they measure on training rows. A fit stands for its own fitted values."""
    held_out = isinstance(ours, Prediction) and not ours.trained_on
    return held_out and (
        isinstance(theirs, Fit) or (isinstance(theirs, Prediction) and theirs.trained_on > 0)
    )


def prediction_cause(a: Prediction | Fit, b: Prediction | Fit, fit: Fit | None, who: Sides) -> Cause:
    counts = f"{who.ours} predicted {a.rows:,} rows, and {who.theirs} {b.rows:,}."
    if is_leak(a, b):
        share = b.trained_on if isinstance(b, Prediction) else 1
        return leak(
            f"Of the rows that {who.theirs} predicted, {share:.0%} are training rows. Those of {who.ours} are not."
        )
    missing = [step.missing if isinstance(step, Prediction) else 0 for step in (a, b)]
    if 0 < b.rows - a.rows <= missing[0] or 0 < a.rows - b.rows <= missing[1]:
        return missing_values(
            f"{counts} The others have a missing value.",
            f"Treat the missing values of new rows as {who.ours} does.",
        )
    if a.rows != b.rows:
        return other_rows(counts, split_cure(fit.hints if fit else {}, who))
    return other_rows(
        f"The models agree, but the {a.rows:,} rows that they predict do not.",
        f"Predict the same rows as {who.ours}, with the columns in their training order and scaled in the same way.",
    )


def roundest(cut: list[float]) -> float:
    """The cutoff that a person would most likely have typed, between two probabilities."""
    low, high = cut
    for parts in (2, 10, 20, 100, 1000, 10_000):
        if low <= (nearest := min(max(round((low + high) / 2 * parts), 1), parts - 1) / parts) <= high:
            return nearest
    return (low + high) / 2


def cuts_log_odds(table: Table, fit: Fit | None, cutoff: float = 0.5) -> bool:
    """Whether the cutoff was applied before the inverse link."""
    if not table.cut or fit is None or fit.link not in _INVERSE_LINKS or "response" in table.scales:
        return False
    low, high = table.cut
    return bool(low <= _INVERSE_LINKS[fit.link](cutoff) <= high) and not low <= cutoff <= high


def table_cause(a: Table, b: Table, source: Step | None, fit: Fit | None, who: Sides) -> Cause:
    order = "" if a.source is None or b.source is None else "As actual/predicted, "
    counts = f"{order}{who.ours} counts {shown(a)}; {who.theirs} counts {shown(b)}."
    if isinstance(source, Prediction) and 0 < b.total - a.total <= source.missing:
        return missing_values(
            f"{b.total - a.total:,} rows have no prediction, but {who.theirs} counts them. {counts}",
            "NaN > 0.5 is False. Use ps.threshold, which keeps a missing value missing, or drop those rows.",
        )
    if a.total != b.total:
        return other_rows(
            counts, "Count the same rows. crosstab pairs two Series by their index, not by position."
        )
    if a.cut and b.cut and a.reversed != b.reversed:
        return other_class(
            f"The high probabilities go to opposite classes. {counts}",
            "The probability of the second class is predict_proba(X)[:, 1], and above the cutoff means that class.",
        )
    if a.cut and b.cut and a.cut != b.cut and not _overlap(a, b):
        ours, theirs = roundest(a.cut), roundest(b.cut)
        for table, cutoff, side in ((b, ours, who.theirs), (a, theirs, who.ours)):
            if cuts_log_odds(table, fit, cutoff):
                return Cause(
                    "log-odds taken for probabilities",
                    f"{side} compares the log-odds with {cutoff:g}, not the probabilities. {counts}",
                    'Predict with type="response", or predict_proba. The fittedvalues of Logit are log-odds too.',
                )
        return Cause(
            "another cutoff",
            f"{who.ours} cuts at about {ours:.4g}, and {who.theirs} at about {theirs:.4g}. {counts}",
            f"Use ps.threshold(p, {ours:.4g}). The predict of scikit-learn always cuts at 0.5.",
        )
    if a.source is not None and rows_moved(a, b)[1]:
        return Cause(
            "rows out of line",
            f"The actual classes are the same, but stand beside other predictions. {counts}",
            "Keep the truth and the predictions in the same order, and with the same index.",
        )
    return Cause("other counts", counts, "Compare how the two columns are made.")


def _overlap(a: Table, b: Table) -> bool:
    """Whether one cutoff would give both."""
    middle = sum(a.cut) / 2
    return b.cut[0] < middle < b.cut[1]


def figure_cause(a: Figure, b: Figure, who: Sides) -> Cause:
    values = f"{who.ours} gets {a.value:.6g}, and {who.theirs} {b.value:.6g}."
    if a.name == "cv":
        return other_rows(
            f"{values} The folds, the preparation, the model or the cost differ.", split_cure(a.hints, who)
        )
    if abs(a.value + b.value - 1) < min(1e-3, abs(a.value - b.value)):
        return other_class(
            f"{values} These add up to 1.",
            "Score the probability of the positive class: predict_proba(X)[:, 1]. "
            'pROC turns a curve round if its area is under 0.5; for that, pass direction="auto" to ps.roc.',
        )
    if a.from_classes != b.from_classes:
        return Cause(
            "classes taken for probabilities",
            f"{values} {who.ours if a.from_classes else who.theirs} scores predicted classes.",
            "Pass the probabilities, before any cutoff.",
        )
    return Cause(
        "another area", values, "Score the same predictions against the same truth, in the same order."
    )
