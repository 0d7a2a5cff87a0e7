"""A place inside scikit-learn, which stays optional."""

from importlib.util import find_spec
from typing import Any

from pystats.base.arguments import public
from pystats.errors import ArgumentError
from pystats.model.model import Fitted
from pystats.pipelines.specs import ModelSpec
from pystats.pipelines.workflow import Workflow, workflow


@public
def as_sklearn(spec_or_workflow: ModelSpec | Workflow | Fitted, formula: str | None = None) -> Any:
    """Make a scikit-learn estimator of a specification or a workflow.

    Parameters
    ----------
    spec_or_workflow
        Or a fitted model, whose settings are used again.
    formula
        For a specification. Its left side stands for `y`. By default every column is a predictor.

    Returns
    -------
    sklearn.base.BaseEstimator
        A classifier or a regressor. After its `fit`, our fitted workflow is its `fit_`.

    Notes
    -----
    In R: no counterpart.

    Examples
    --------
    >>> import pystats as ps
    >>> cars = ps.data("mtcars")
    >>> round(ps.as_sklearn(ps.linear_reg()).fit(cars[["wt"]], cars["mpg"]).score(cars[["wt"]], cars["mpg"]), 3)
    0.753
    """
    if find_spec("sklearn") is None:
        raise ArgumentError("as_sklearn needs scikit-learn 1.6 or later. Run: pip install scikit-learn")
    from pystats.pipelines.estimators import Classifier, Regressor

    flow = spec_or_workflow if isinstance(spec_or_workflow, Workflow) else workflow(spec=spec_or_workflow)
    flow, mode = flow if formula is None else flow.add_formula(formula), flow.extract_spec_parsnip().mode
    if mode == "unknown":
        flow.extract_spec_parsnip().check()
    return (Classifier if mode == "classification" else Regressor)(flow)
