"""Choosing between the two engines that need no R."""

from pystats.base.threads import quiet_blas
from pystats.errors import warn
from pystats.models.linear.engines.fast import fisher_scoring
from pystats.models.linear.engines.problem import Control, Problem, Solution

ENGINES = ("auto", "statsmodels", "fast", "r")
# Up to this many cells in the model matrix, statsmodels answers within about 50 ms.
_COURSEWORK_CELLS = 200_000


def solve_natively(problem: Problem, control: Control, engine: str) -> tuple[Solution, str]:
    """The solution, and the engine that it came from."""
    # The fast engine always runs: it finds the aliased columns, and shows whether statsmodels kept to R's path.
    reference = fisher_scoring(problem, control)
    rows, width = problem.shape
    eventful = reference.troubles or reference.reaches_limit
    if engine == "fast" or (engine == "auto" and (eventful or rows * width > _COURSEWORK_CELLS)):
        return reference, "fast"

    from pystats.models.linear.engines.statsmodels import fit_statsmodels

    with quiet_blas(rows * width):
        found = fit_statsmodels(problem, control, reference)
    if found:
        return found, "statsmodels"
    if engine == "statsmodels":
        cause = "R shortens its steps" if reference.troubles else "separation, or nearly dependent columns"
        warn(
            f"statsmodels cannot follow R's path on this model ({cause}), and would give other numbers. "
            'These are R\'s numbers, from the "fast" engine.'
        )
    return reference, "fast"
