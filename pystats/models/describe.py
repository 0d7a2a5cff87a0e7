"""What R prints for a `glm` or `lm`, and the pieces that its summary shares."""

from typing import TYPE_CHECKING

from pystats.base.factors import level_label
from pystats.base.numbers import format_number, format_numbers
from pystats.printing import break_lines, vector_text

if TYPE_CHECKING:
    from pystats.models.fit import Fit


def call_text(fit: "Fit") -> str:
    return break_lines(f"{fit.request.function}({', '.join(fit.request.r_arguments())})")


def modelled_level(fit: "Fit") -> str:
    """A paragraph that names a binomial fit's event, or nothing."""
    if not fit.classes:
        return ""
    response = fit.design.terms.variable_labels[0]
    reference, event = (level_label(each) for each in fit.classes[:2])
    if len(fit.classes) > 2:
        return f"Modelling the probability that {response} is anything but {reference}.\n\n"
    return f"Modelling the probability that {response} is {event}, not {reference}.\n\n"


def deleted_rows(fit: "Fit") -> str:
    """A line that counts the incomplete rows, or nothing."""
    plural = "s" * (fit.omitted > 1)
    return f"  ({fit.omitted} observation{plural} deleted due to missingness)\n" if fit.omitted else ""


def four_digits(value: float) -> str:
    return format_number(float(f"{value:.4g}"))


def describe_fit(fit: "Fit") -> str:
    names, coefficients = fit.design.names, "No coefficients\n"
    if names:
        cells = format_numbers(fit.solution.coefficients, 4)
        coefficients = f"Coefficients:\n{vector_text(names, cells, gap=2)}\n"
    if fit.is_lm:
        return f"\nCall:\n{call_text(fit)}\n\n{coefficients}"
    gap = "\n" if names else "\n\n"
    return (
        f"\nCall:  {call_text(fit)}\n\n{modelled_level(fit)}{coefficients}{gap}"
        f"Degrees of Freedom: {fit.df_null} Total (i.e. Null);  {fit.df_residual} Residual\n{deleted_rows(fit)}"
        f"Null Deviance:\t    {four_digits(fit.null_deviance)} \n"
        f"Residual Deviance: {four_digits(fit.deviance)} \tAIC: {four_digits(fit.aic)}"
    )
