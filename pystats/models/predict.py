"""R's `predict`, for any model."""

from typing import Any

from pystats.base.arguments import public
from pystats.models.model import as_model


@public
def predict(
    fit: Any,
    newdata: Any = None,
    type: str | None = None,
    se_fit: bool = False,
    interval: str = "none",
    level: float = 0.95,
) -> Any:
    """Predict new rows, or the training rows, under their own index; NaN where a predictor is missing.

    `type` defaults to R's for the model: "link" for a glm, so ask for "response" to get probabilities.
    `se_fit` gives a frame of `fit` and `se_fit`. For an `lm`, `interval` may be "confidence" or "prediction".
    """
    as_model(fit)
    return fit.predict(newdata, type=type, se_fit=se_fit, interval=interval, level=level)
