"""What a difference is called, and the sentences that several causes share."""

from collections.abc import Mapping
from typing import NamedTuple


class Cause(NamedTuple):
    name: str
    detail: str
    cure: str


class Sides(NamedTuple):
    """What a report calls the two."""

    ours: str = "R"
    theirs: str = "the port"


def split_cure(hints: Mapping[str, str], who: Sides) -> str:
    if "split" not in hints:
        return (
            f"Choose the rows as {who.ours} does. Check each filter, and that only rows with a missing value in "
            "the model's own columns are dropped."
        )
    if "seed" not in hints:
        return (
            f"R calls {hints['split']} with no seed, so its rows change on every run. "
            "Call set.seed in R and ps.set_seed in Python, then split in the same way."
        )
    function = hints["split"].partition("(")[0].rpartition(":")[2]
    ours = {
        "sample.split": "sample_split",
        "createDataPartition": "create_data_partition",
        "cv.glm": "cv_glm",
    }
    name = ours.get(function, "sample" if function.startswith(("sample", "slice")) else function)
    return (
        f"Call ps.set_seed({hints['seed']}), then ps.{name}, as R calls {hints['split']}. "
        "NumPy, pandas and scikit-learn pick other rows, even from the same seed."
    )


def leak(detail: str) -> Cause:
    return Cause(
        "test rows that were trained on",
        detail,
        "Fit to the training rows only, and predict the others. For R's -rows, write ps.complement(rows, len(data)).",
    )


def missing_values(detail: str, cure: str) -> Cause:
    return Cause("missing values filled or counted", detail, cure)


def other_class(detail: str, cure: str) -> Cause:
    return Cause("the other class modelled", detail, cure)


def other_rows(detail: str, cure: str) -> Cause:
    return Cause("other rows", detail, cure)
