"""How a `glm` or `lm` prints, and the lines that its summary shares."""

from pystats.base.factors import level_label
from pystats.base.hints import listing
from pystats.base.numbers import format_number
from pystats.models.linear.fit import Fit
from pystats.printing.calls import call_text
from pystats.printing.grids import printable
from pystats.printing.tables import named_numbers


def call_of(fit: Fit) -> str:
    return call_text(fit.request.kind, fit.stored_call or fit.request.r_arguments())


def modelled_class(fit: Fit) -> str:
    """Which class the coefficients speak of, which R leaves its users to know. Empty if there is none."""
    if fit.classes is None:
        return ""
    reference, *others = (level_label(label) for label in fit.classes)
    event = others[0] if len(others) == 1 else "any of " + listing(others)
    response = fit.design.terms.variable_labels[0]
    return printable(f"Modelling the probability that {response} is {event}, not {reference}.") + "\n\n"


def omitted_rows(fit: Fit) -> str:
    noun = "observation" if fit.omitted == 1 else "observations"
    return f"  ({fit.omitted} {noun} deleted due to missingness)\n" if fit.omitted else ""


def significant(value: float, digits: int = 4) -> str:
    """R's `format(signif(value, digits))`."""
    return format_number(float(f"{value:.{digits}g}"))


def _coefficient_lines(fit: Fit) -> str | None:
    return f"Coefficients:\n{named_numbers(fit.coefficients, 4, gap=2)}\n" if fit.design.names else None


def describe_lm(fit: Fit) -> str:
    body = _coefficient_lines(fit) or "No coefficients\n"
    return f"\nCall:\n{call_of(fit)}\n\n{body}"


def describe_glm(fit: Fit) -> str:
    body = _coefficient_lines(fit) or "No coefficients\n\n"
    return (
        f"\nCall:  {call_of(fit)}\n\n{modelled_class(fit)}{body}\n"
        f"Degrees of Freedom: {fit.df_null} Total (i.e. Null);  {fit.df_residual} Residual\n{omitted_rows(fit)}"
        f"Null Deviance:\t    {significant(fit.null_deviance).replace('NA', 'NaN')} \n"
        f"Residual Deviance: {significant(fit.deviance)} \tAIC: {significant(fit.aic)}"
    )
