"""R's way of printing, at its default width. Nothing here knows of models."""

from pystats.printing.calls import break_lines
from pystats.printing.layout import matrix_text, vector_text
from pystats.printing.tables import anova_text, coefficient_text, format_p_values, zap_small

__all__ = [
    "anova_text",
    "break_lines",
    "coefficient_text",
    "format_p_values",
    "matrix_text",
    "vector_text",
    "zap_small",
]
