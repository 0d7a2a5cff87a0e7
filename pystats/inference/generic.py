"""Functions that, like R's generics, have a version for each kind of model."""

from collections.abc import Callable
from functools import singledispatch, wraps
from typing import Any, ParamSpec, TypeVar

from pystats.models.parsnip import ModelFit

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def generic(default: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Dispatch on the model, which may be given as `fit=`. A parsnip fit stands for the model inside it."""
    versions = singledispatch(default)

    @wraps(default)
    def call(*args: Any, **kwargs: Any) -> Result:
        if not args and "fit" in kwargs:
            args = (kwargs.pop("fit"),)
        return versions(*args, **kwargs) if args else default(*args, **kwargs)

    versions.register(ModelFit, lambda fit, *args, **kwargs: call(fit.fit, *args, **kwargs))
    vars(call)["register"] = versions.register
    return call


def register(function: Any, kind: type, version: Callable[..., Any]) -> None:
    """Give a generic function its version for one kind of model."""
    function.register(kind, version)
