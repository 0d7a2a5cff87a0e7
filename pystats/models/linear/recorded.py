"""The arguments of a `glm` that `pystats check` saw in an R script."""

from typing import Any

import numpy as np

from pystats.model.kind import FromR
from pystats.models.linear.engines.problem import Control
from pystats.models.linear.families.family import Family, family_of


class _FamilyCall:
    """A family, as the function that makes it and as the Python code that would."""

    def __init__(self, found: FromR) -> None:
        self.link = found["link"] if found["power"] is None else float(found["power"])
        self.family = family_of(found["name"], self.link, found["variance"])

    def __call__(self) -> Family:
        return self.family

    def __repr__(self) -> str:
        link = repr(self.link) if isinstance(self.link, str) else f"ps.power({self.link!r})"
        maker = self.family.family.replace(".", "_")
        variance = f", variance={self.family.distribution.variance_name!r}" if maker == "quasi" else ""
        return f"ps.{maker}(link={link}{variance})"


def recorded_arguments(record: FromR) -> dict[str, Any]:
    limits = {"maxit": int(record["control"]["maxit"]), "epsilon": float(record["control"]["epsilon"])}
    arguments = {name: value for name, value in limits.items() if value != getattr(Control, name)}
    start = {"start": np.asarray(record["start"]).tolist()} if len(record["start"]) else {}
    return {"family": _FamilyCall(record["family"]), **arguments, **start}
