"""Brings whatever a user passes as an array to the one layout that the extension module reads."""

from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

_Integer = TypeVar("_Integer", np.uint8, np.int64)


def board(states: ArrayLike) -> NDArray[np.uint8]:
    """An array of states, indexed `[y, x]`."""
    array = _exactly(np.asarray(states), np.uint8, "states")
    if array.ndim != 2:
        raise ValueError(f"a board must have the shape (height, width), not {array.shape}")
    return array


def boards(states: ArrayLike) -> NDArray[np.uint8]:
    """An array of states, indexed `[board, y, x]`."""
    array = _exactly(np.asarray(states), np.uint8, "states")
    if array.ndim != 3:
        raise ValueError(f"boards must have the shape (n, height, width), not {array.shape}")
    return array


def cells(rows: Iterable[Any]) -> NDArray[np.int64]:
    """An array with a row of (x, y) or of (x, y, state) for each cell."""
    array = np.asarray(rows if hasattr(rows, "__array__") else list(rows))
    if array.shape == (0,):
        array = array.reshape(0, 2)
    if array.shape[1:] not in ((2,), (3,)):
        raise ValueError(f"cells must have the shape (n, 2) or (n, 3), not {array.shape}")
    _exactly(array[:, 2:], np.uint8, "states")
    return _exactly(array, np.int64, "coordinates")


def _exactly(array: NDArray[Any], dtype: type[_Integer], what: str) -> NDArray[_Integer]:
    """Converts `array`, refusing any value that this would change."""
    if array.dtype == np.bool_:
        array = array.view(np.uint8)
    if array.dtype == dtype:
        return np.require(array, requirements=["C_CONTIGUOUS", "ALIGNED"])
    limits = np.iinfo(dtype)
    wanted = f"{what} must be whole numbers from {limits.min} to {limits.max}"
    if array.dtype.kind not in "uif":
        raise TypeError(f"{wanted}, not of type {array.dtype}")
    with np.errstate(invalid="ignore"):
        converted = array.astype(dtype, order="C")
    changed = converted != array
    if changed.any():
        raise ValueError(f"{wanted}, not {array[changed][0]}")
    return converted
