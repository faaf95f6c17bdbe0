"""Conversions that the extension leaves to Python. Plain arrays never come here."""

import datetime
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

_TIMES = (datetime.date, datetime.timedelta)


def as_numpy(name: str, value: Any) -> NDArray[Any]:
    """A list, a series or the like as a NumPy array, unless that would change its meaning."""
    is_list = isinstance(value, (list, tuple))
    kinds = set(map(type, value)) if is_list else {type(value)}
    if _holds_masks(value, kinds):
        raise TypeError(f"{name} is a masked array: pass its filled() or compressed() items")
    if kinds and all(issubclass(kind, _TIMES) for kind in kinds):
        return np.asarray([_as_time(name, t) for t in value] if is_list else _as_time(name, value))
    # pandas would give times in a zone as objects. Their `base` is the same unit, in UTC.
    dtype = value.dtype.base if _is_zoned(getattr(value, "dtype", None)) else None
    try:
        array = np.asarray(value, dtype)
    except MemoryError:
        raise
    except Exception as error:
        raise TypeError(f"{name} cannot be read as an array: {error}") from error
    if _holds_nulls(value):
        raise ValueError(f"{name} holds nulls, which are neither NaN nor NaT: drop or fill them")
    if is_list and _rounds_integers(value, array):
        # NumPy makes floats also of integers that lie on both sides of 2**63.
        if not all(isinstance(item, int) and item >= 0 for item in np.asarray(value, object).flat):
            raise ValueError(f"{name} holds integers that no one dtype holds exactly with the rest")
        return np.asarray(value, np.uint64)
    return array


def _holds_masks(value: Any, kinds: set[type]) -> bool:
    if any(issubclass(kind, np.ma.MaskedArray) for kind in kinds):
        return True
    if not any(issubclass(kind, (list, tuple)) for kind in kinds):
        return False
    rows = (row for row in value if isinstance(row, (list, tuple)))
    return any(_holds_masks(row, set(map(type, row))) for row in rows)


def _is_zoned(dtype: Any) -> bool:
    return getattr(dtype, "tz", None) is not None


def _holds_nulls(value: Any) -> bool:
    kind = type(value)  # a series also has an attribute for each of its labels
    if hasattr(kind, "null_count"):  # a method in Polars, a number in Arrow
        count = value.null_count
        if getattr(getattr(value, "dtype", None), "inner", None) is not None:
            return _holds_nulls(value.explode())
        return bool(np.any(np.asarray(count() if callable(count) else count)))
    if hasattr(kind, "itercolumns"):  # a table of Arrow
        return any(map(_holds_nulls, value.itercolumns()))
    if not hasattr(kind, "isna"):
        return False
    if not hasattr(kind, "dtype"):  # a frame of pandas
        return any(_holds_nulls(column) for _, column in value.items())
    # The columns of pandas that have a NumPy dtype, or a zone, can hold only NaN and NaT.
    is_plain = isinstance(value.dtype, np.dtype) or _is_zoned(value.dtype)
    return not is_plain and bool(value.isna().any())


def _as_time(name: str, value: Any) -> Any:
    if hasattr(value, "to_numpy"):  # pandas' scalars, which may hold nanoseconds
        return value.to_numpy()
    if isinstance(value, datetime.timedelta):
        microseconds = value // datetime.timedelta(microseconds=1)
        if abs(microseconds) >= 2**63:  # NumPy would wrap it round
            raise ValueError(f"{name} holds {value}, which timedelta64[us] cannot hold")
        return np.timedelta64(microseconds, "us")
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
    if given.dtype.name == "bfloat16":
        given = given.astype(np.float32)
    kinds = given.dtype.kind + dtype.kind
    if set(kinds) <= set("mM") and np.isnat(given).all():
        return np.full(given.shape, "NaT", dtype)
    are_numbers = set(kinds) <= set("biufc") and (kinds[0] != "c" or kinds[1] == "c")
    if not (are_numbers or kinds[0] == kinds[1] or given.size == 0):
        raise TypeError(f"{name} has dtype {given.dtype}, expected {dtype}")
    try:
        with np.errstate(all="ignore"):
            cast = given.astype(dtype)
    except OverflowError as error:
        raise ValueError(f"{name} holds a time which {dtype} cannot hold") from error
    if dtype.kind in "fc":
        changed = np.isfinite(given) & ~np.isfinite(cast)
    else:
        changed = cast != given
        if dtype.kind in "mM":
            # Some NumPys wrap a time that overflows, in the comparison above too.
            changed = (changed | (cast.astype(given.dtype) != given)) & ~np.isnat(given)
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
