"""Gives NumPy's times one unit, without the rounding and the overflow of its own casts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._coerce import as_numpy

_NAT = -(2**63)
_LAST = 2**63 - 1
_SECOND = 10**18
_FIXED_UNITS = {
    "W": 604800 * _SECOND,
    "D": 86400 * _SECOND,
    "h": 3600 * _SECOND,
    "m": 60 * _SECOND,
    **{
        unit: _SECOND // 1000**i for i, unit in enumerate(["s", "ms", "us", "ns", "ps", "fs", "as"])
    },
}
_CALENDAR_UNITS = {"Y": 12, "M": 1}


def _ratio(unit: np.dtype[Any], other: np.dtype[Any]) -> tuple[int, int]:
    """The lengths of the two units, in some common measure."""
    (name, count), (other_name, other_count) = np.datetime_data(unit), np.datetime_data(other)
    if "generic" in (name, other_name):
        return 1, 1
    for lengths in (_FIXED_UNITS, _CALENDAR_UNITS):
        if name in lengths and other_name in lengths:
            return lengths[name] * count, lengths[other_name] * other_count
    raise TypeError(f"{unit} and {other} cannot be compared, since months differ in length")


def in_even_unit(times: NDArray[Any]) -> NDArray[Any]:
    """Dates in months or years as days. Other times as they are."""
    is_uneven = times.dtype.kind == "M" and np.datetime_data(times.dtype)[0] in _CALENDAR_UNITS
    return times.astype("datetime64[D]") if is_uneven else times


def _scaled(times: NDArray[Any], unit: np.dtype[Any]) -> tuple[NDArray[Any], bool]:
    """`times` in a unit that divides theirs, clipped to its range; and whether any was clipped."""
    if times.dtype == unit:
        return times, False
    length, unit_length = _ratio(times.dtype, unit)
    factor = length // unit_length
    ticks = times.view(np.int64)
    outside = np.abs(ticks) > _LAST // factor  # never NaT, whose `abs` stays negative
    scaled = np.where(outside, np.sign(ticks) * _LAST, np.multiply(ticks, min(factor, _LAST)))
    return np.where(ticks == _NAT, _NAT, scaled).view(unit), bool(outside.any())


def exactly_in(times: NDArray[Any], unit: np.dtype[Any]) -> NDArray[Any] | None:
    """`times` in `unit`, unless that is coarser than theirs or cannot reach one of them."""
    times = in_even_unit(times)
    if times.dtype.kind != unit.kind or _finer(times.dtype, unit) != unit:
        return None
    scaled, clipped = _scaled(times, unit)
    return None if clipped else scaled


def _finer(unit: np.dtype[Any], other: np.dtype[Any]) -> np.dtype[Any]:
    try:
        return np.promote_types(unit, other)
    except (TypeError, OverflowError) as error:
        raise TypeError(f"times of {unit} and {other} have no unit in common") from error


def in_one_unit(
    keys: NDArray[Any], queries: NDArray[Any], measures: bool
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Both in the finer unit. Times beyond its range become its ends, where that keeps the order."""
    if keys.dtype.kind != queries.dtype.kind:
        raise TypeError(f"keys of {keys.dtype} cannot be compared with queries of {queries.dtype}")
    keys, queries = in_even_unit(keys), in_even_unit(queries)
    if keys.dtype == queries.dtype:
        return keys, queries
    unit = _finer(keys.dtype, queries.dtype)
    (keys, keys_clipped), (queries, queries_clipped) = _scaled(keys, unit), _scaled(queries, unit)
    for name, clipped, other in ("keys", keys_clipped, queries), ("queries", queries_clipped, keys):
        if clipped and (measures or (np.abs(other.view(np.int64)) == _LAST).any()):
            raise ValueError(
                f"the {name} hold times beyond the range of {unit}: cast both sides to one unit"
            )
    return keys, queries


def tolerance_in(tolerance: Any, unit: np.dtype[Any]) -> int:
    """The most whole `unit`s that are within `tolerance`."""
    span = as_numpy("tolerance", tolerance)
    if span.dtype.kind != "m" or span.ndim != 0:
        raise TypeError(f"tolerance is {tolerance!r}, expected a timedelta, as the keys are times")
    ticks = int(span.astype(np.int64))
    if ticks < 0:
        raise ValueError(f"tolerance is {tolerance!r}, expected 0 or more")
    length, unit_length = _ratio(span.dtype, unit)
    return min(ticks * length // unit_length, 2**64 - 1)
