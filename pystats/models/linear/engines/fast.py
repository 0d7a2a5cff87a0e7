"""The `fast` engine: R's Fisher scoring, step for step, over blocks of rows."""

import math
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np
from scipy.linalg.lapack import dtrtri

from pystats.base.arrays import Bools, Floats
from pystats.base.progress import progress
from pystats.base.threads import quiet_blas
from pystats.errors import FitError
from pystats.models.linear.engines.dependence import exactly_dependent, lasting_dependence
from pystats.models.linear.engines.least_squares import Step, by_cholesky, by_qr
from pystats.models.linear.engines.problem import BlockedRows, Control, Solution
from pystats.models.linear.engines.sweep import Method, Sweep, sweep
from pystats.models.linear.families.links import EPSILON

NOT_CONVERGED = "glm.fit: algorithm did not converge"
AT_BOUNDARY = "glm.fit: algorithm stopped at boundary value"
_DIVERGED = "step size truncated due to divergence"
_OUT_OF_BOUNDS = "step size truncated: out of bounds"
_TRY_START = "Pass start= with one value for each coefficient, or choose another link."
# Cells of the model matrix from which a fit may be long enough to show progress.
_LARGE = 20_000_000
_QR_IS_SLOW = 500_000


def fisher_scoring(table: BlockedRows, control: Control) -> Solution:
    """Fit from R's starting values to R's stopping rule. It gives no warnings: they are in the solution."""
    rows, width = table.shape
    with quiet_blas(rows * width):
        return _iterate(table, control)


def _iterate(table: BlockedRows, control: Control) -> Solution:
    scorer = _Scorer(table, control)
    beta, width = control.start, table.shape[1]
    if not width:
        beta = np.empty(0)
    state = scorer.sweep(beta, scorer.method if width else "deviance")
    if not scorer.is_valid(state):
        raise FitError(f"Cannot find valid starting values for the {table.family.link} link. {_TRY_START}")
    if not width:
        return Solution(np.empty(0), np.empty((0, 0)), state.deviance, 0, True, beta, settled=True)

    step = earlier = previous = None
    iterations, converged, boundary = 0, False, False
    rounds = range(control.maxit)
    for _ in progress(rounds, "Fitting") if table.shape[0] * width > _LARGE else rounds:
        iterations += 1
        earlier, step = step, scorer.step(state, beta)
        previous, old_deviance = beta, state.deviance
        # If this step should end the fit, the next pass can skip the cross-products.
        ending = previous is not None and step.gain < control.epsilon * (0.1 + abs(old_deviance))
        if ending and abs(step.gain) < control.trusted_gain:
            beta, state, converged = step.beta, replace(state, deviance=old_deviance - step.gain), True
            break
        state = scorer.sweep(step.beta, "deviance" if ending else scorer.method)
        beta, state, boundary = scorer.shorten(step.beta, state, previous)
        if converged := abs(state.deviance - old_deviance) / (0.1 + abs(state.deviance)) < control.epsilon:
            break
    assert step is not None and beta is not None
    troubles = [*scorer.troubles, *compress([NOT_CONVERGED, AT_BOUNDARY], [not converged, boundary])]
    return Solution(
        np.where(step.estimable, beta, np.nan),
        step.triangle,
        state.deviance,
        iterations,
        converged,
        previous,
        tuple(troubles),
        boundary,
        reaches_limit(table.family.family, state.lowest, state.highest),
        converged and earlier is not None and _same_information(earlier, step),
        step.null_space,
    )


def newton_step(table: BlockedRows, beta: Floats, control: Control) -> Step:
    """Where one more iteration would go."""
    scorer = _Scorer(table, control)
    return scorer.step(scorer.sweep(beta, scorer.method), beta)


def reaches_limit(family: str, lowest: float, highest: float) -> bool:
    margin = 10 * EPSILON
    return (family in ("binomial", "poisson") and lowest < margin) or (
        family == "binomial" and highest > 1 - margin
    )


def _same_information(earlier: Step, later: Step) -> bool:
    """Under separation the information in some direction falls by about e at each iteration."""
    if len(earlier.triangle) != len(later.triangle):
        return False
    ratio = later.triangle @ dtrtri(earlier.triangle)[0] if len(later.triangle) else later.triangle
    # A row of a triangle has no sign of its own.
    return float(np.linalg.norm(np.abs(ratio) - np.eye(len(ratio)))) < 0.15


class _Scorer:
    def __init__(self, table: BlockedRows, control: Control) -> None:
        self.table, self.control = table, control
        self.method: Method = "cholesky"
        self.dependent: Bools | None = None
        self.troubles: dict[str, None] = {}

    def sweep(self, beta: Floats | None, method: Method) -> Sweep:
        return self.table.total(partial(sweep, beta=beta, method=method))

    def is_valid(self, state: Sweep) -> bool:
        return state.valid_eta and self.table.family.accepts(state.lowest, state.highest)

    def step(self, state: Sweep, beta: Floats | None) -> Step:
        system = state.system if state.method == self.method else self.sweep(beta, self.method).system
        assert system is not None
        base = np.zeros(len(system) - 1) if beta is None else beta
        finite = math.isfinite(system.sum())
        if self.method == "qr":
            if not finite:
                raise FitError(
                    f"The fit reached means where the {self.table.family.family} family has no finite weights "
                    f"(R stops with \"NA/NaN/Inf in 'x'\"). {_TRY_START}"
                )
            found = by_qr(system, base, self.control.tolerance, self.dependent)
            if self.dependent is None and (lasting := lasting_dependence(self.table, found)) is not None:
                # Without these columns Cholesky may do. Weights near zero could also hide them from a later QR.
                self.method, self.dependent = "cholesky", lasting
            return found
        if finite and (step := by_cholesky(system, base, self.dependent)):
            return step
        rows, width = self.table.shape
        if finite and self.dependent is None and rows * width > _QR_IS_SLOW:
            self.dependent = exactly_dependent(self.table, system)
            if self.dependent is not None:
                return self.step(state, beta)
        self.method = "qr"
        return self.step(state, beta)

    def shorten(self, beta: Floats, state: Sweep, previous: Floats | None) -> tuple[Floats, Sweep, bool]:
        """Halve the step until the deviance is finite, then until the means are allowed."""
        shortened = False
        for trouble in (_DIVERGED, _OUT_OF_BOUNDS):
            halvings = 0
            while not (math.isfinite(state.deviance) if trouble == _DIVERGED else self.is_valid(state)):
                if previous is None:
                    raise FitError(f"No valid set of coefficients has been found. {_TRY_START}")
                if (halvings := halvings + 1) > self.control.maxit:
                    raise FitError(
                        f"Cannot correct the step size: the fit keeps leaving its range. {_TRY_START}"
                    )
                self.troubles[trouble], shortened = None, True
                beta = (beta + previous) / 2
                state = self.sweep(beta, "deviance")
        return beta, state, shortened
