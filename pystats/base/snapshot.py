"""A frame as it is now, which no later change to the caller's frame or arrays can reach."""

import sys
import weakref
from typing import Any

import numpy as np
import pandas as pd

_COPIED_CELLS = 1_000_000
_COPIES_ON_WRITE = int(pd.__version__.partition(".")[0]) >= 3
# Arrays found to be held by pandas alone. They stay so, as it hands out only views that cannot be written.
_private: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


def snapshot(frame: pd.DataFrame) -> pd.DataFrame:
    """A copy. A large frame shares its numbers instead, where pandas would copy them before any change."""
    if frame.size <= _COPIED_CELLS or not _COPIES_ON_WRITE or not _is_held_by_pandas_alone(frame):
        return frame.copy()
    shared = frame.copy(deep=False)
    for place, dtype in enumerate(frame.dtypes):
        if not isinstance(dtype, np.dtype) or dtype.kind in "mM":
            shared.isetitem(place, frame.iloc[:, place].array.copy())
    return shared


def _owner(array: Any) -> Any:
    return array.base if isinstance(array.base, np.ndarray) else array


def _is_held_by_pandas_alone(frame: Any) -> bool:
    """A frame made with `copy=False` shares an array with its maker, who can write to it behind pandas' back.

    Only the count of references to the array shows that. Any that pandas does not explain means a copy.
    """
    blocks = [block for block in frame._mgr.blocks if isinstance(block.values, np.ndarray)]
    sharing = {
        id(other): other for block in blocks for ref in block.refs.referenced_blocks if (other := ref())
    }
    # A view refers to its owner once, however many blocks hold the view.
    holders: dict[int, set[int]] = {}
    for block in sharing.values():
        if isinstance(block.values, np.ndarray):
            is_view = _owner(block.values) is not block.values
            holders.setdefault(id(_owner(block.values)), set()).add(id(block.values if is_view else block))
    owners = {id(_owner(block.values)): _owner(block.values) for block in blocks}
    unshared = _references({0: np.empty(0)}, 0)
    for key in owners.keys() - _private.keys():
        lent = type(owners[key].base).__name__ not in ("NoneType", "PyCapsule")
        if lent or _references(owners, key) - unshared != len(holders.get(key, ())):
            return False
    _private.update(owners)
    return True


def _references(arrays: dict[int, Any], key: int) -> int:
    return sys.getrefcount(arrays[key])
