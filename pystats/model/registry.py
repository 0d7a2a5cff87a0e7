"""The kinds of model. Each is loaded from its own folder when it is first used."""

from functools import cache
from importlib import import_module

from pystats.model.kind import Kind

KINDS = {
    "glm": "linear.kinds:GLM",
    "lm": "linear.kinds:LM",
    "multinom": "multinom.kind:MULTINOM",
    "logistf": "logistf.kind:LOGISTF",
    "lda": "discriminant.kinds:LDA",
    "qda": "discriminant.kinds:QDA",
    "naive_bayes": "naive_bayes.kind:NAIVE_BAYES",
    "knn3": "neighbours.kind:KNN3",
    "rpart": "rpart.kind:RPART",
    "glmnet": "glmnet.kinds:GLMNET",
    "cv_glmnet": "glmnet.kinds:CV_GLMNET",
    "r_model": "r_model.kind:R_MODEL",
}


@cache
def kind_named(name: str) -> Kind:
    module, _, declaration = KINDS[name].partition(":")
    kind: Kind = getattr(import_module(f"pystats.models.{module}"), declaration)
    return kind
