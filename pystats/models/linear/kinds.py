"""`glm` and `lm`, as the registry knows them."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from pystats.model.kind import Kind, Referee
from pystats.model.model import Model
from pystats.model.request import Request
from pystats.models.linear.engines.native import ENGINES
from pystats.models.linear.fit import Fit
from pystats.models.linear.fitting import fit_frame
from pystats.models.linear.rds.reading import stored_fit
from pystats.models.linear.recorded import recorded_arguments
from pystats.models.linear.settings import glm_settings, lm_settings
from pystats.models.linear.stored import from_json
from pystats.models.linear.types import Glm, Lm

_SOURCE = Path(__file__).with_name("referee.R")


def _fit_partitions(fit_type: type[Fit], request: Request) -> Model:
    from pystats.models.linear.partitioned import fit_partitions  # Dask is optional.

    return fit_partitions(fit_type, request)


def _kind(fit_type: type[Fit], referee: Referee) -> Kind:
    return Kind(
        lm_settings,
        partial(fit_frame, fit_type),
        ENGINES,
        referee,
        fit_partitions=partial(_fit_partitions, fit_type),
        from_rds=partial(stored_fit, fit_type),
        from_json=partial(from_json, fit_type),
    )


LM = _kind(Lm, Referee("lm", _SOURCE, ("deviance", "aic", "df_residual")))
GLM = replace(
    _kind(Glm, Referee("glm", _SOURCE, ("deviance", "null_deviance", "aic", "df_residual", "iter"))),
    settings=glm_settings,
    recorded_arguments=recorded_arguments,
)
