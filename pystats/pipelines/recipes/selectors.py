"""Ways to choose a step's columns by role, type or name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pandas.api.types import is_list_like

from pystats.base.arguments import public
from pystats.base.hints import listing, nearest
from pystats.errors import ArgumentError, DataError
from pystats.pipelines.recipes.columns import Columns


@dataclass(frozen=True)
class Selector:
    """A minus before it leaves its columns out."""

    function: str
    text: str = ""
    removes: bool = False

    def __neg__(self) -> "Selector":
        return replace(self, removes=not self.removes)

    def __repr__(self) -> str:
        call = f'{self.function}("{self.text}")' if self.text else f"{self.function}()"
        return "-" * self.removes + (call if self.function else self.text)

    def takes(self, name: str, columns: Columns, role: str) -> bool:
        words, lower, text = self.function.split("_"), name.lower(), self.text.lower()
        if words[0] == "all":
            roles = [word[:-1] for word in words if word in ("predictors", "outcomes")]
            kinds = [word for word in words if word in ("numeric", "nominal")]
            return all(role == each for each in roles) and all(columns.kind(name) == each for each in kinds)
        by_text = {
            "starts_with": lower.startswith(text),
            "ends_with": lower.endswith(text),
            "contains": text in lower,
        }
        return {"": name == self.text, "has_role": role == self.text, "everything": True, **by_text}[
            self.function
        ]


Selection = str | Selector | Sequence[str | Selector]


def flattened(selections: Sequence[Any]) -> tuple[str | Selector, ...]:
    chosen: tuple[Any, ...] = tuple(
        one for given in selections for one in (given if is_list_like(given) else [given])
    )
    if strangers := [one for one in chosen if not isinstance(one, str | Selector)]:
        raise ArgumentError(
            f"Choose columns by name, or with a call such as ps.all_predictors(), not {strangers[0]!r}."
        )
    return chosen


def select(selectors: Sequence[str | Selector], columns: Columns, roles: Mapping[str, str]) -> list[str]:
    """In the order in which they are chosen. A name with a minus before it is left out."""
    chosen: dict[str, None] = {}
    for place, given in enumerate(selectors):
        if isinstance(given, str):
            name = given if given in columns else given.removeprefix("-")
            if name not in columns:
                raise DataError(
                    f"The recipe has no column {name!r} here.{nearest(name, columns) or f' It has {listing(columns)}.'}"
                )
            given = Selector("", name, name != given)
        found = dict.fromkeys(name for name in columns if given.takes(name, columns, roles[name]))
        chosen = (
            {name: None for name in (chosen if place else columns) if name not in found}
            if given.removes
            else chosen | found
        )
    return list(chosen)


@public
def all_predictors() -> Selector:
    """Choose the predictors, in a step of a recipe.

    Returns
    -------
    Selector
        With a minus before it, it leaves those columns out.

    Notes
    -----
    In R: `all_predictors()`.

    Examples
    --------
    >>> import pystats as ps
    >>> iris = ps.recipe("Species ~ .", ps.data("iris"))
    >>> iris.step_rm(ps.all_predictors()).prep().bake().shape[1]
    1
    """
    return Selector("all_predictors")


@public
def all_outcomes() -> Selector:
    """Choose the outcome, in a step of a recipe.

    Returns
    -------
    Selector
        With a minus before it, it leaves those columns out.

    Notes
    -----
    In R: `all_outcomes()`.

    Examples
    --------
    >>> import pystats as ps
    >>> iris = ps.recipe("Species ~ .", ps.data("iris"))
    >>> iris.step_rm(ps.all_outcomes()).prep().bake().shape[1]
    4
    """
    return Selector("all_outcomes")


@public
def all_numeric() -> Selector:
    """Choose the columns of numbers, in a step of a recipe.

    Returns
    -------
    Selector
        With a minus before it, it leaves those columns out.

    Notes
    -----
    In R: `all_numeric()`.

    Examples
    --------
    >>> import pystats as ps
    >>> iris = ps.recipe("Species ~ .", ps.data("iris"))
    >>> iris.step_rm(ps.all_numeric()).prep().bake().shape[1]
    1
    """
    return Selector("all_numeric")


@public
def all_nominal() -> Selector:
    """Choose the factors and text, in a step of a recipe.

    Returns
    -------
    Selector
        With a minus before it, it leaves those columns out.

    Notes
    -----
    In R: `all_nominal()`.

    Examples
    --------
    >>> import pystats as ps
    >>> iris = ps.recipe("Species ~ .", ps.data("iris"))
    >>> iris.step_rm(ps.all_nominal()).prep().bake().shape[1]
    4
    """
    return Selector("all_nominal")


@public
def all_numeric_predictors() -> Selector:
    """Choose the predictors that are numbers, in a step of a recipe.

    Returns
    -------
    Selector
        With a minus before it, it leaves those columns out.

    Notes
    -----
    In R: `all_numeric_predictors()`.

    Examples
    --------
    >>> import pystats as ps
    >>> iris = ps.recipe("Species ~ .", ps.data("iris"))
    >>> iris.step_rm(ps.all_numeric_predictors()).prep().bake().shape[1]
    1
    """
    return Selector("all_numeric_predictors")


@public
def all_nominal_predictors() -> Selector:
    """Choose the predictors that are factors or text, in a step of a recipe.

    Returns
    -------
    Selector
        With a minus before it, it leaves those columns out.

    Notes
    -----
    In R: `all_nominal_predictors()`.

    Examples
    --------
    >>> import pystats as ps
    >>> iris = ps.recipe("Species ~ .", ps.data("iris"))
    >>> iris.step_rm(ps.all_nominal_predictors()).prep().bake().shape[1]
    5
    """
    return Selector("all_nominal_predictors")


@public
def everything() -> Selector:
    """Choose every column, in a step of a recipe.

    Returns
    -------
    Selector
        With a minus before it, it leaves those columns out.

    Notes
    -----
    In R: `everything()`.

    Examples
    --------
    >>> import pystats as ps
    >>> iris = ps.recipe("Species ~ .", ps.data("iris"))
    >>> iris.step_rm(ps.everything()).prep().bake().shape[1]
    0
    """
    return Selector("everything")


@public
def starts_with(match: str) -> Selector:
    """Choose the columns whose names start so, in a step of a recipe.

    Parameters
    ----------
    match
        The text. Letter case does not count.

    Returns
    -------
    Selector
        With a minus before it, it leaves those columns out.

    Notes
    -----
    In R: `starts_with("sepal")`.

    Examples
    --------
    >>> import pystats as ps
    >>> iris = ps.recipe("Species ~ .", ps.data("iris"))
    >>> iris.step_rm(ps.starts_with("sepal")).prep().bake().shape[1]
    3
    """
    return Selector("starts_with", str(match))


@public
def ends_with(match: str) -> Selector:
    """Choose the columns whose names end so, in a step of a recipe.

    Parameters
    ----------
    match
        The text. Letter case does not count.

    Returns
    -------
    Selector
        With a minus before it, it leaves those columns out.

    Notes
    -----
    In R: `ends_with("Width")`.

    Examples
    --------
    >>> import pystats as ps
    >>> iris = ps.recipe("Species ~ .", ps.data("iris"))
    >>> iris.step_rm(ps.ends_with("Width")).prep().bake().shape[1]
    3
    """
    return Selector("ends_with", str(match))


@public
def contains(match: str) -> Selector:
    """Choose the columns whose names hold some text, in a step of a recipe.

    Parameters
    ----------
    match
        The text. Letter case does not count.

    Returns
    -------
    Selector
        With a minus before it, it leaves those columns out.

    Notes
    -----
    In R: `contains("al.L")`.

    Examples
    --------
    >>> import pystats as ps
    >>> iris = ps.recipe("Species ~ .", ps.data("iris"))
    >>> iris.step_rm(ps.contains("al.L")).prep().bake().shape[1]
    3
    """
    return Selector("contains", str(match))


@public
def has_role(match: str) -> Selector:
    """Choose the columns that have a role, in a step of a recipe.

    Parameters
    ----------
    match
        The role.

    Returns
    -------
    Selector
        With a minus before it, it leaves those columns out.

    Notes
    -----
    In R: `has_role("predictor")`.

    Examples
    --------
    >>> import pystats as ps
    >>> iris = ps.recipe("Species ~ .", ps.data("iris"))
    >>> iris.step_rm(ps.has_role("predictor")).prep().bake().shape[1]
    1
    """
    return Selector("has_role", str(match))
