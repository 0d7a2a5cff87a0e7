"""A `multinom` with the numbers of a tightly converged nnet."""

from dataclasses import replace

import numpy as np

from pystats.engines.multinomial import Estimates, covariance_from, inverse_root
from pystats.engines.r import fit_in_r
from pystats.errors import FitError
from pystats.models.multinom_fit import Multinom


def estimates_from_r(ours: Multinom) -> tuple[Estimates, bytes]:
    """R's estimates and its model, which are sound here only if R used our rows and columns."""
    found = fit_in_r(ours.request, ours.design)
    if not ours.frame.rows.are_at(found["rows"]) or len(found["names"]) != len(ours.coefficient_names):
        raise FitError(
            "R used other rows or columns than pystats did, as nnet does when a predictor has an unused "
            "level. Drop unused levels with ps.factor, or run ps.compare to see where the two part."
        )
    # nnet's vcov discards the Hessian's small directions, which columns of unlike scale always have.
    rotation = ours.choices.rotation
    turn = np.kron(np.eye(len(ours.classes) - 1), rotation)
    information = turn.T @ np.reshape(found["hessian"], (len(turn), -1)) @ turn
    estimates = replace(
        ours.estimates,
        coefficients=np.reshape(found["coefficients"], ours.estimates.coefficients.shape),
        covariance=covariance_from(inverse_root(information), rotation),
        deviance=found["deviance"],
        converged=found["converged"],
    )
    return estimates, found["model"]
