"""The arguments of a `glm` that `pystats check` saw in an R script."""

from typing import Any

import numpy as np

from pystats.model.kind import FromR
from pystats.models.linear.engines.problem import Control
from pystats.models.linear.families import family as families
from pystats.models.linear.families.links import power


class _FamilyCall:
    """A family, as the function that makes it and as the Python code that would."""

    def __init__(self, found: FromR) -> None:
        self.maker = families.as_family(found["name"]).family.replace(".", "_")
        self.link = found["link"] if found["power"] is None else float(found["power"])
        self.variance = [found["variance"]] if self.maker == "quasi" else []

    def __call__(self) -> Any:
        link = self.link if isinstance(self.link, str) else power(self.link)
        return getattr(families, self.maker)(link, *self.variance)

    def __repr__(self) -> str:
        link = repr(self.link) if isinstance(self.link, str) else f"ps.power({self.link!r})"
        return f"ps.{self.maker}(link={link}{''.join(f', variance={each!r}' for each in self.variance)})"


def recorded_arguments(record: FromR) -> dict[str, Any]:
    limits = {"maxit": int(record["control"]["maxit"]), "epsilon": float(record["control"]["epsilon"])}
    arguments = {name: value for name, value in limits.items() if value != getattr(Control, name)}
    start = {"start": np.asarray(record["start"]).tolist()} if len(record["start"]) else {}
    return {"family": _FamilyCall(record["family"]), **arguments, **start}
