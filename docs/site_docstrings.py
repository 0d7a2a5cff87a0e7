"""For the site's reference: the docstrings of metrics and aliases, which exist only once the code has run."""

import inspect
from typing import Any

import griffe

import pystats


class DocstringsOfObjects(griffe.Extension):
    def on_attribute_instance(self, *, attr: griffe.Attribute, agent: Any, **_: Any) -> None:
        if attr.name in pystats.__all__ and attr.parent is not None and attr.parent.is_module:
            text = inspect.getdoc(getattr(pystats, attr.name)) or ""
            attr.docstring = griffe.Docstring(text, parser=agent.docstring_parser)
            attr.value = None
