"""Running model.R, with R drawing from our random stream."""

from pathlib import Path
from typing import Any

from pystats.base.r_code import run_model_code
from pystats.errors import RUnavailableError
from pystats.rng.r_seed import as_r_seed, resume_from_r_seed
from pystats.rng.stream import locked_stream

_SOURCE = Path(__file__).with_name("model.R")


def run_in_r(package: str, code: str, /, **variables: Any) -> Any:
    with locked_stream() as stream:
        variables |= {"package": package, "seed": as_r_seed(stream)}
        try:
            found = run_model_code(f"on_stream(seed, package, {code})", (_SOURCE,), **variables)
        except RUnavailableError as error:
            raise RUnavailableError(f"A model from r_model needs R. {error}") from None
        resume_from_r_seed(stream, found["seed"])
    return found["value"]
