"""`pystats demo`: two course examples, natively and against R."""

from typing import Any


def demo() -> None:
    """Fit two course examples and, where R is installed, prove them against it."""
    import typer

    import pystats as ps

    boston = ps.data("Boston")
    agreed = [
        _show("Boston: does a tract border the Charles River?", "chas ~ medv + indus", boston, boston, 0.5)
    ]

    ps.set_seed(123)
    split = ps.initial_split(ps.data("email"), prop=0.80, strata="spam")
    formula = "spam ~ num_char + to_multiple + winner + format + re_subj"
    agreed.append(_show("Email: is it spam?", formula, ps.training(split), ps.testing(split), 0.25))

    if None in agreed:
        print("\nThat was the native half. To prove it against R, run: pystats install-r")
    if False in agreed:
        raise typer.Exit(1)


def _show(title: str, formula: str, train: Any, test: Any, cutoff: float) -> bool | None:
    """Whether R agrees, or None with no R."""
    import pystats as ps

    print(f"\n{title}\n{'=' * len(title)}")
    fit = ps.glm(formula, data=train, family="binomial")
    print(ps.summary(fit))
    p = ps.predict(fit, newdata=test, type="response")
    rows = "training" if test is train else "test"
    print(f"On the {len(test):,} {rows} rows, at a cutoff of {cutoff}:\n")
    print(ps.error_matrix(test[formula.split()[0]], ps.threshold(p, cutoff)))
    try:
        report = ps.compare(formula, data=train, family="binomial", newdata=test, cutoff=cutoff)
    except ps.RUnavailableError:
        return None
    print(f"\n{report}")
    return report.ok
