"""A recipe from R's fitted workflow."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pystats.pipelines.recipes.recipe import Recipe, Trained
from pystats.pipelines.recipes.step import OPERATIONS, Step


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _plain(each) for name, each in value.items()}
    return list(map(_plain, value)) if isinstance(value, list) else np.asarray(value).tolist()


def _step(found: Mapping[str, Any]) -> Step:
    defaults, given = OPERATIONS[found["name"]].defaults, _plain(found["options"] or {})
    options = {name: given.get(name, default) for name, default in defaults.items()}
    return Step(found["name"], (), options, found["skip"], found["id"], _plain(found["learned"] or {}))


def read_recipe(found: Mapping[str, Any]) -> Recipe:
    levels = {
        name: {"levels": list(each["levels"]), "kind": "ordered" if each["ordered"] else "factor"}
        for name, each in dict(found["levels"] or {}).items()
    }
    rows, complete = (int(found[name][0]) for name in ("rows", "complete"))
    return Recipe(
        dict(found["roles"]),
        None,
        tuple(map(_step, found["steps"])),
        Trained(dict(found["final_roles"]), levels, rows, rows - complete),
    )
