"""Results that show as R's printout."""

from html import escape


def preformatted(text: str) -> str:
    """HTML whose columns stay aligned. An exported notebook gives `pre` a proportional font."""
    return f'<pre style="font-family: monospace">{escape(text)}</pre>'


class Printout:
    """A result whose `str` is what a terminal and a notebook both show."""

    def __repr__(self) -> str:
        return str(self)

    def __str__(self) -> str:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        return preformatted(str(self))
