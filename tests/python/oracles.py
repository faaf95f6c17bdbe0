"""Inputs, and the right answers from NumPy and plain Python."""

import bisect
import itertools
import math

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
FLOATS = ["float16", "float32", "float64"]
NUMBERS = ["bool", *INTEGERS, *FLOATS]


def same(actual, expected, dtype=None):
    """Equal in shape and value, and in dtype where `expected` has one."""
    if dtype is not None or not isinstance(expected, (np.ndarray, np.generic)):
        expected = np.asarray(expected, dtype or actual.dtype)
    np.testing.assert_array_equal(actual, expected, strict=True)


def edges(dtype):
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind == "f":
        limits = np.finfo(dtype)
        sizes = [0, limits.smallest_subnormal, 0.5, 1, 255, limits.max, np.inf, np.nan]
        sizes += [2.0**bits for bits in (24, 31, 32, 53, 63, 64) if bits < limits.maxexp]
        return np.array(sizes + [-size for size in sizes], dtype)
    limits = np.iinfo(dtype)
    near = [
        base + step for base in (0, 2**24, 2**53, limits.min, limits.max) for step in (-1, 0, 1)
    ]
    return np.array([value for value in near if limits.min <= value <= limits.max], dtype)


def sample(dtype, shape, seed=0):
    """Small numbers that often tie, among the type's edges."""
    random = np.random.default_rng(seed)
    small = random.integers(0 if np.dtype(dtype).kind in "bu" else -50, 50, shape).astype(dtype)
    return np.where(random.random(shape) < 0.2, random.choice(edges(dtype), shape), small)


def any_array(dtypes=NUMBERS, min_dims=1, max_dims=1, max_side=40):
    shapes = arrays.array_shapes(
        min_dims=min_dims, max_dims=max_dims, min_side=0, max_side=max_side
    )
    return arrays.arrays(st.sampled_from(dtypes), shapes)


def rank(number):
    """Python compares its ints and floats exactly. This adds that NaN is last."""
    return (1, 0) if isinstance(number, float) and math.isnan(number) else (0, number)


def exact_bounds(table, queries, side="left"):
    find = bisect.bisect_left if side == "left" else bisect.bisect_right
    ranks = [rank(key) for key in table.tolist()]
    return np.array([find(ranks, rank(query)) for query in queries.tolist()], np.int64)


def plain_asof(table, queries, direction="backward", tolerance=None, allow_exact_matches=True):
    def match(query):
        keys = [(i, key) for i, key in enumerate(table) if allow_exact_matches or key != query]
        behind = [(i, key) for i, key in keys if key <= query][-1:] * (direction != "forward")
        ahead = [(i, key) for i, key in keys if key >= query][:1] * (direction != "backward")
        found = [(0 if key == query else abs(key - query), i) for i, key in behind + ahead]
        gap, position = min(found, key=lambda each: each[0], default=(0, -1))
        return position if tolerance is None or gap <= tolerance else -1

    return np.array([match(query) for query in queries], np.int64)


def stable_order(a, axis=-1, descending=False):
    """NaN and NaT are last in both directions."""
    if not descending:
        return np.argsort(a, axis, kind="stable")
    places = np.unique(a, return_inverse=True)[1].reshape(a.shape)
    return np.argsort(np.where(np.isnan(a), 1, -places), axis, kind="stable")


def ragged_order(a, offsets, descending=False):
    order = np.arange(len(a))
    for begin, end in itertools.pairwise(offsets):
        order[begin:end] = begin + stable_order(a[begin:end], descending=descending)
    return order
