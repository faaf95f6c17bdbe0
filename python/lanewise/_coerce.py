"""Conversions that the extension leaves to Python. Plain arrays never come here."""

import datetime
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray


def as_numpy(name: str, value: Any) -> NDArray[Any]:
    """A list, a series or the like as a NumPy array, unless that would change its meaning."""
    if isinstance(value, np.ma.MaskedArray):
        raise TypeError(f"{name} is a masked array: pass its filled() or compressed() items")
    if _holds_nulls(value):
        raise ValueError(f"{name} holds nulls, which are neither NaN nor NaT: drop or fill them")
    if isinstance(value, (datetime.date, datetime.timedelta)):
        return np.asarray(_as_time(value))
    # pandas would give times in a zone as objects. Their `base` is the same unit, in UTC.
    dtype = value.dtype.base if _is_zoned(value) else None
    try:
        array = np.asarray(value, dtype)
    except (TypeError, ValueError, RuntimeError) as error:
        raise TypeError(f"{name} cannot be read as an array: {error}") from error
    if isinstance(value, (list, tuple)) and _rounds_integers(value, array):
        # NumPy makes floats also of integers that lie on both sides of 2**63.
        if not all(isinstance(item, int) and item >= 0 for item in np.asarray(value, object).flat):
            raise ValueError(f"{name} holds integers that no one dtype holds exactly with the rest")
        return np.asarray(value, np.uint64)
    return array


def _is_zoned(value: Any) -> bool:
    return getattr(getattr(value, "dtype", None), "tz", None) is not None


def _holds_nulls(value: Any) -> bool:
    count = getattr(value, "null_count", None)  # a method in Polars, a number in Arrow
    if count is not None:
        return bool(np.any(count() if callable(count) else count))
    # The columns of pandas that have a NumPy dtype, or a zone, can hold only NaN and NaT.
    is_plain = isinstance(getattr(value, "dtype", None), np.dtype) or _is_zoned(value)
    return not is_plain and bool(getattr(value, "hasnans", False))


def _as_time(value: Any) -> Any:
    if hasattr(value, "to_numpy"):  # pandas' scalars, which may hold nanoseconds
        return value.to_numpy()
    if isinstance(value, datetime.timedelta):
        return np.timedelta64(value)
    if getattr(value, "tzinfo", None) is not None:
        value = value.astimezone(datetime.UTC).replace(tzinfo=None)
    return np.datetime64(value)


def _rounds_integers(value: Any, array: NDArray[Any]) -> bool:
    if array.dtype != np.float64:
        return False
    large = np.isfinite(array) & (np.abs(array) >= 2.0**53)
    if not large.any():
        return False
    given = np.asarray(value, object)[large]
    return any(int(a) != int(b) for a, b in zip(given, array[large], strict=True))


def as_dtype(name: str, value: Any, dtype: np.dtype[Any]) -> NDArray[Any]:
    """`value` as an array of `dtype`. Floats are rounded; any other change is refused."""
    given = as_numpy(name, value)
    kinds = given.dtype.kind + dtype.kind
    are_numbers = set(kinds) <= set("biufc") and (kinds[0] != "c" or kinds[1] == "c")
    if not (are_numbers or kinds[0] == kinds[1] or given.size == 0):
        raise TypeError(f"{name} has dtype {given.dtype}, expected {dtype}")
    with np.errstate(all="ignore"):
        cast = given.astype(dtype)
    if dtype.kind in "fc":
        changed = np.isfinite(given) & ~np.isfinite(cast)
    else:
        changed = cast != given
        if dtype.kind in "mM":
            changed &= ~np.isnat(given)
    if changed.any():
        raise ValueError(f"{name} holds {given[changed].flat[0]}, which {dtype} cannot hold")
    return cast


def is_int32(index_dtype: Any) -> bool:
    """Whether a dtype of any of the libraries is int32 and not int64."""
    try:
        name: str = np.dtype(index_dtype).name
    except TypeError:
        name = str(index_dtype).removeprefix("torch.")
    if name not in ("int32", "int64"):
        raise TypeError(f"index_dtype is {name}, expected int32 or int64")
    return name == "int32"


def as_jax(exported: Any) -> Any:
    jax = sys.modules["jax"]
    # By default JAX would cut a 64-bit result down to 32 bits, without a word.
    with jax.enable_x64(True):
        return jax.dlpack.from_dlpack(exported)
