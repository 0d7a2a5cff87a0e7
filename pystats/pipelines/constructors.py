"""parsnip's functions that make a specification."""

from pystats.base.arguments import public
from pystats.pipelines.parameters import Tunable
from pystats.pipelines.specs import ModelSpec


@public
def logistic_reg(
    engine: str = "auto",
    *,
    mode: str = "classification",
    penalty: float | Tunable | None = None,
    mixture: float | Tunable | None = None,
) -> ModelSpec:
    """Specify a logistic regression, to be fitted later.

    Parameters
    ----------
    engine
        An engine of `glm`, or parsnip's names "glm" and "glmnet".
    mode
        Only "classification".
    penalty, mixture
        For the engine "glmnet": its lambda, and its alpha (1 is the lasso, and 0 is ridge).

    Returns
    -------
    ModelSpec
        Call its `fit(formula, data)`, or pass it to `fit_resamples`.

    Notes
    -----
    In R: `parsnip::logistic_reg()`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.logistic_reg().fit("factor(am) ~ wt", ps.data("mtcars"))
    >>> ps.predict(fit, {"wt": [2.5]}, type="prob").round(3)
       .pred_0  .pred_1
    0    0.121    0.879
    """
    return ModelSpec("logistic_reg", engine).set_mode(mode).set_args(penalty=penalty, mixture=mixture)


@public
def linear_reg(
    engine: str = "auto",
    *,
    mode: str = "regression",
    penalty: float | Tunable | None = None,
    mixture: float | Tunable | None = None,
) -> ModelSpec:
    """Specify a linear regression, to be fitted later.

    Parameters
    ----------
    engine
        An engine of `lm`, or parsnip's names "lm", "glm" and "glmnet".
    mode
        Only "regression".
    penalty, mixture
        For the engine "glmnet": its lambda, and its alpha (1 is the lasso, and 0 is ridge).

    Returns
    -------
    ModelSpec
        Call its `fit(formula, data)`, or pass it to `fit_resamples`.

    Notes
    -----
    In R: `parsnip::linear_reg()`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.linear_reg().fit("mpg ~ wt", ps.data("mtcars"))
    >>> ps.predict(fit, {"wt": [2.5]}).round(3)
        .pred
    0  23.924
    """
    return ModelSpec("linear_reg", engine).set_mode(mode).set_args(penalty=penalty, mixture=mixture)


@public
def multinom_reg(engine: str = "auto", *, mode: str = "classification") -> ModelSpec:
    """Specify a logistic regression of several classes, to be fitted later.

    Parameters
    ----------
    engine
        An engine of `multinom`, or parsnip's name "nnet".
    mode
        Only "classification".

    Returns
    -------
    ModelSpec
        Call its `fit(formula, data)`, or pass it to `fit_resamples`.

    Notes
    -----
    In R: `parsnip::multinom_reg()`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.multinom_reg().fit("Species ~ Sepal.Length", ps.data("iris"))
    >>> ps.predict(fit, {"Sepal.Length": [5]})
      .pred_class
    0      setosa
    """
    return ModelSpec("multinom_reg", engine).set_mode(mode)


@public
def decision_tree(
    mode: str = "unknown",
    engine: str = "auto",
    cost_complexity: float | Tunable | None = None,
    tree_depth: int | Tunable | None = None,
    min_n: int | Tunable | None = None,
) -> ModelSpec:
    """Specify a tree, to be fitted later.

    Parameters
    ----------
    mode
        "classification" or "regression".
    engine
        "auto" or "rpart".
    cost_complexity, tree_depth, min_n
        rpart's `cp`, `maxdepth` and `minsplit`.

    Returns
    -------
    ModelSpec
        Call its `fit(formula, data)`, or put it in a workflow.

    Notes
    -----
    In R: `parsnip::decision_tree()`.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.decision_tree("regression", tree_depth=1).fit("mpg ~ wt", ps.data("mtcars"))
    >>> ps.predict(fit, {"wt": [2.0]})[".pred"].round(2).tolist()
    [29.03]
    """
    spec = ModelSpec("decision_tree", engine).set_args(
        cost_complexity=cost_complexity, tree_depth=tree_depth, min_n=min_n
    )
    return spec if mode == "unknown" else spec.set_mode(mode)


@public
def discrim_linear(mode: str = "classification", engine: str = "auto") -> ModelSpec:
    """Specify a linear discriminant analysis, to be fitted later.

    Parameters
    ----------
    mode
        Only "classification".
    engine
        "auto" or "MASS".

    Returns
    -------
    ModelSpec
        Call its `fit(formula, data)`, or put it in a workflow.

    Notes
    -----
    In R: `parsnip::discrim_linear()`, with the package discrim.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.discrim_linear().fit("Species ~ Petal.Width", ps.data("iris"))
    >>> ps.predict(fit, {"Petal.Width": [1.3]})[".pred_class"].tolist()
    ['versicolor']
    """
    return ModelSpec("discrim_linear", engine).set_mode(mode)


@public
def discrim_quad(mode: str = "classification", engine: str = "auto") -> ModelSpec:
    """Specify a quadratic discriminant analysis, to be fitted later.

    Parameters
    ----------
    mode
        Only "classification".
    engine
        "auto" or "MASS".

    Returns
    -------
    ModelSpec
        Call its `fit(formula, data)`, or put it in a workflow.

    Notes
    -----
    In R: `parsnip::discrim_quad()`, with the package discrim.

    Examples
    --------
    >>> import pystats as ps
    >>> fit = ps.discrim_quad().fit("Species ~ Petal.Width", ps.data("iris"))
    >>> ps.predict(fit, {"Petal.Width": [1.3]})[".pred_class"].tolist()
    ['versicolor']
    """
    return ModelSpec("discrim_quad", engine).set_mode(mode)
