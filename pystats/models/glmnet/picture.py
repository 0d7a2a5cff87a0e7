"""The coefficients along the path, and the cross-validated error."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pystats.base.arguments import public
from pystats.base.hints import choice
from pystats.errors import ArgumentError
from pystats.printing import canvas

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_NAMED = 10


def _log_penalties(fit: Any) -> Any:
    if np.count_nonzero(fit.lambda_) < 2:
        raise ArgumentError("A picture of a glmnet needs a path of two or more penalties. Leave lambda_ out.")
    return -np.log(np.where(fit.lambda_ > 0, fit.lambda_, np.nan))


@public
def plot_path(fit: Any, xvar: str = "lambda", ax: "Axes | None" = None) -> "Axes":
    """Each coefficient against the penalty ("lambda"), their total size ("norm") or the deviance explained ("dev")."""
    beta = fit.path.coefficients[:, 1:]
    x, label = {
        "lambda": (_log_penalties(fit), "-log(lambda)"),
        "norm": (np.abs(beta).sum(axis=1), "L1 norm"),
        "dev": (fit.dev_ratio, "Share of deviance explained"),
    }[choice("xvar", xvar, ("lambda", "norm", "dev"))]
    ax, order = canvas.axes_for(ax, (6.4, 5.4)), np.argsort(-np.abs(beta).max(axis=0), kind="stable")
    ax.plot(x, beta[:, order[_MOST_NAMED:]], color="0.75", linewidth=0.8)
    entries = {
        fit.names[column + 1]: ax.plot(
            x, beta[:, column], color=f"C{place}", linestyle=canvas.LINE_STYLES[place % 4]
        )[0]
        for place, column in enumerate(order[:_MOST_NAMED])
    }
    canvas.faint_grid(ax)
    notes = [f"The {_MOST_NAMED} largest of {len(order):,} are named."] if len(order) > _MOST_NAMED else []
    canvas.caption(ax, "Coefficients along the path", label, "Coefficient", notes)
    canvas.legend(ax, entries)
    return ax


@public
def plot_validation(fit: Any, ax: "Axes | None" = None) -> "Axes":
    """The cross-validated error of each penalty, with one standard error on either side."""
    x, ax, entries = _log_penalties(fit), canvas.axes_for(ax, (6.4, 5)), {}
    ax.errorbar(x, fit.cvm, fit.cvsd, fmt="o", color="firebrick", ecolor="0.7", markersize=3, capsize=2)
    for name, place, style in zip(("min", "1se"), fit.validation.chosen, ("--", ":"), strict=True):
        label = f"lambda_{name} = {fit.lambda_[place]:.3g}: {fit.df[place]} non-zero"
        entries[label] = ax.axvline(x[place], color="0.2", linestyle=style, linewidth=1)
    canvas.caption(ax, "Cross-validation of the penalty", "-log(lambda)", fit.name)
    canvas.legend(ax, entries, columns=2)
    return ax
