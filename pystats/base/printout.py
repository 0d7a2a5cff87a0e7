"""Results that show as R's printout."""

from html import escape


class Printout:
    """A result whose `str` is what a terminal and a notebook both show."""

    def __repr__(self) -> str:
        return str(self)

    def __str__(self) -> str:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"
