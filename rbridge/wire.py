"""The form in which values cross the pipe.

A value is a tree of nodes, each an R vector and its attributes. The tree travels as nested bare
lists in R's serialization format ("R Internals", section 1.8), which R reads and writes natively.
Large vectors travel beside the tree, straight into R's memory or out of it.
"""

import struct
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rbridge.framing import COMPLEX, DOUBLE, INTEGER, LOGICAL, RAW, Buffers

NA_INTEGER = -(2**31)
NA_DOUBLE_BITS = 0x7FF00000000007A2

_CHARACTERS, _STRINGS, _LIST, _NULL = 9, 16, 19, 254
_UTF8_FLAG = 8 << 12
_DTYPES = {LOGICAL: "=i4", INTEGER: "=i4", DOUBLE: "=f8", COMPLEX: "=c16", RAW: "u1"}
_HEADER = b"B\n" + struct.pack("=3i", 2, 0x040000, 0x020300)
_INT, _TWO_INTS = struct.Struct("=i"), struct.Struct("=2i")
_LARGEST_IN_TREE = 2**16


@dataclass(frozen=True)
class Vector:
    """A logical, integer, double, complex or raw vector, laid out as R holds it."""

    code: int
    values: NDArray[Any]
    is_own: bool = False
    """Whether it came in memory of its own, which a result may keep."""


@dataclass(frozen=True)
class Text:
    """A character vector: its words, and 1-based codes into them."""

    words: list[str]
    codes: NDArray[np.int32]


@dataclass(frozen=True)
class Serialized:
    """Any R value, as R's `serialize` wrote it."""

    content: bytes


@dataclass(frozen=True)
class Node:
    data: "Vector | Text | Serialized | list[Node] | None"
    attributes: "dict[str, Node]" = field(default_factory=dict)

    def having(self, attributes: "dict[str, Node]") -> "Node":
        return Node(self.data, self.attributes | attributes)


def write_request(
    action: str, folder: str | None, target: Node, values: Node
) -> list[tuple[int, memoryview]]:
    """The buffers of one request; the tree comes last."""
    buffers: list[tuple[int, memoryview]] = []
    tree = [action, folder, _flatten(target, buffers), _flatten(values, buffers)]
    content = bytearray(_HEADER)
    _write(tree, content)
    return [*buffers, (RAW, memoryview(content))]


def read_reply(buffers: Buffers) -> list[Node]:
    """The error, the value and the warnings of one call."""
    return [_node(part, buffers) for part in _Reader(buffers[-1][1]).read()]


def _flatten(node: Node, buffers: list[tuple[int, memoryview]]) -> list[Any]:
    def part(code: int, values: NDArray[Any]) -> list[Any]:
        return _flatten(Node(Vector(code, values)), buffers)

    head: list[Any]
    match node.data:
        case Vector(code, values) if values.nbytes > _LARGEST_IN_TREE:
            buffers.append((code, np.ascontiguousarray(values, _DTYPES[code]).data.cast("B")))
            head = ["buffer", len(buffers)]
        case Text(words, codes):
            joined = np.frombuffer("\0".join([*words, ""]).encode(), np.uint8)
            head = ["text", [part(RAW, joined), len(words), part(INTEGER, codes)]]
        case Serialized(content):
            head = ["object", part(RAW, np.frombuffer(content, np.uint8))]
        case list(items):
            head = ["list", [_flatten(item, buffers) for item in items]]
        case plain:
            head = ["plain", plain]
    return [*head, tuple(node.attributes), [_flatten(value, buffers) for value in node.attributes.values()]]


def _write(item: Any, content: bytearray) -> None:
    match item:
        case None:
            content += _INT.pack(_NULL)
        case int():
            content += _TWO_INTS.pack(INTEGER, 1) + _INT.pack(item)
        case str():
            _write((item,), content)
        case tuple():
            content += _TWO_INTS.pack(_STRINGS, len(item))
            for word in item:
                encoded = word.encode(errors="surrogateescape")
                content += _TWO_INTS.pack(_CHARACTERS | _UTF8_FLAG, len(encoded)) + encoded
        case list():
            content += _TWO_INTS.pack(_LIST, len(item))
            for element in item:
                _write(element, content)
        case Vector(code, values):
            content += _TWO_INTS.pack(code, len(values)) + np.asarray(values, _DTYPES[code]).tobytes()


class _Reader:
    def __init__(self, content: memoryview) -> None:
        self.content = content
        self.position = len(_HEADER)

    def read(self) -> Any:
        code = self.integer() & 0xFF
        if code == _NULL:
            return None
        length = self.integer()
        if length == -1:  # a long vector: its length follows in two halves
            length = (self.integer() << 32) + (self.integer() & 0xFFFFFFFF)
        if code == _LIST:
            return [self.read() for _ in range(length)]
        if code == _STRINGS:
            return tuple([self.word() for _ in range(length)])
        values = np.frombuffer(self.content, _DTYPES[code], length, self.position)
        self.position += values.nbytes
        return Vector(code, values)

    def word(self) -> str:
        start = self.position + _TWO_INTS.size
        self.position = start + _TWO_INTS.unpack_from(self.content, self.position)[1]
        return _decoded(self.content[start : self.position])

    def integer(self) -> int:
        value: int = _INT.unpack_from(self.content, self.position)[0]
        self.position += _INT.size
        return value


def _decoded(content: Any) -> str:
    """R allows text that is not valid UTF-8, and prints its stray bytes as escapes too."""
    return str(content, "utf-8", "backslashreplace")


def _node(parts: Any, buffers: Buffers) -> Node:
    if isinstance(parts, tuple):
        return Node(Text(list(parts), np.arange(1, len(parts) + 1, dtype=np.int32)))
    if not isinstance(parts, list):
        return Node(parts)
    (kind,), data, names, attributes = parts
    if kind == "text":
        joined, codes = data
        data = Text(_decoded(joined.values).split("\0")[:-1], codes.values)
    elif kind == "object":
        data = Serialized(data.values.tobytes())
    elif kind == "list":
        data = [_node(item, buffers) for item in data]
    elif kind == "buffer":
        code, content = buffers[data.values[0] - 1]
        data = Vector(code, np.asarray(content.obj).view(_DTYPES[code]), is_own=True)
    return Node(data, {name: _node(value, buffers) for name, value in zip(names, attributes, strict=True)})
