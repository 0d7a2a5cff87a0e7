"""The one way to fit. A user's call, a refit and a fold all come through here."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pystats.base.frames import is_dask
from pystats.base.hints import choice
from pystats.base.naming import name_of
from pystats.base.positions import Positions
from pystats.errors import ArgumentError, FitError
from pystats.formula.contrasts import Contrasts, checked_contrasts
from pystats.formula.frame import ModelFrame
from pystats.formula.terms import terms_of, update_formula
from pystats.model.arguments import row_options, training_data
from pystats.model.kind import FromR
from pystats.model.model import Model
from pystats.model.referee import fit_in_r
from pystats.model.registry import kind_named
from pystats.model.request import Request


def request_for(
    kind: str,
    /,
    formula: str,
    data: Any,
    *,
    weights: Any = None,
    subset: Any = None,
    offset: Any = None,
    na_action: str | None = None,
    env: Mapping[str, Any] | None = None,
    contrasts: Any = None,
    engine: str = "auto",
    **own: Any,
) -> Request:
    """The user's arguments, checked, and safe from later changes."""
    declared, table = kind_named(kind), training_data(data)
    options = row_options(weights, subset, offset, na_action or declared.na_action, env, declared.na_action)
    if contrasts is not None and not isinstance(contrasts, Contrasts):
        contrasts = checked_contrasts(contrasts, terms_of(formula, table.columns))
    return Request(
        kind,
        formula,
        table,
        replace(options, contrasts=contrasts) if contrasts else options,
        declared.settings(**own),
        choice("engine", engine, declared.engines),
        name_of(data),
    )


def fit_request(
    request: Request, frame: ModelFrame | None = None, quiet: bool = False, keeps_folds: bool = False
) -> Model:
    """Pass the `frame` where its rows are already chosen and encoded."""
    kind = kind_named(request.kind)
    if not is_dask(request.data):
        frame = frame or kind.frame(request)
        if kind.folds is not None and not keeps_folds:
            request = replace(request, folds=kind.folds(request, frame))
        refereed = request.engine == "r" and kind.referee is not None
        model = fit_with_referee(request, frame) if refereed else kind.fit(request, frame, None)
    elif kind.fit_partitions is not None:
        model = kind.fit_partitions(request)
    else:
        raise ArgumentError(f"{request.kind} needs the data in memory. Pass data.compute().")
    if not quiet:
        model.give_warnings()
    return model


def fit_with_referee(request: Request, frame: ModelFrame, found: FromR | None = None) -> Model:
    """R's numbers in a model of ours, which is sound only if R used the same rows and columns."""
    found = found or fit_in_r(request, frame.design)
    if (
        not frame.rows.are_at(found["rows"])
        or list(found.get("columns", frame.design.names)) != frame.design.names
    ):
        raise FitError(
            "R used other rows or columns than pystats did, as nnet does when a predictor has an unused level. "
            "Run ps.compare to see where the two differ."
        )
    return kind_named(request.kind).fit(request, frame, found)


def quick_engine(request: Request) -> str:
    """The engine for many refits."""
    return "fast" if "fast" in kind_named(request.kind).engines else request.engine


def refit_on_same_rows(model: Model, change: str) -> Model:
    """A smaller model, which must not gain the rows that only a dropped variable had lost."""
    request, kept = model.request, model.frame.rows.kept
    smaller = replace(
        request,
        formula=update_formula(model.design.terms.formula, change),
        data=model.data,
        options=request.options if kept is None else replace(request.options, subset=kept.view(Positions)),
        settings=request.settings.for_other_terms(),
        engine=quick_engine(request),
    )
    return fit_request(smaller, quiet=True)
