import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import FLOATS, INTEGERS, NUMBERS, any_array, ragged_order, same, sample, stable_order

import lanewise as lw


@given(any_array(max_dims=4, max_side=5), st.data(), st.booleans())
def test_agrees_with_numpy_along_any_axis(on, a, data, descending):
    axis = data.draw(st.none() | st.integers(-a.ndim, a.ndim - 1))
    order = stable_order(a, axis, descending)
    places = np.arange(a.size).reshape(a.shape)
    keys, places_sorted = (np.take_along_axis(each, order, axis) for each in (a, places))
    same(on.sort(a, axis, descending=descending), keys)
    same(on.argsort(a, axis, descending=descending), order)
    same(on.argsort(a, axis, descending=descending, global_positions=True), places_sorted)
    by_key = on.sort_by_key(a, places, axis=axis, descending=descending)
    same(by_key[0], keys)
    same(by_key[1], places_sorted)


@pytest.mark.parametrize("dtype", NUMBERS)
@pytest.mark.parametrize("descending", [False, True])
def test_rows_of_every_size_class(on, dtype, descending):
    """The keys hold each type's largest value, which is also the padding, and NaNs of each sign."""
    for length in 3, 17, 100, 513, 5000, 40_000:
        a = sample(dtype, (2, length))
        order = stable_order(a, descending=descending)
        same(on.argsort(a, descending=descending, index_dtype="int32"), order, np.int32)
        same(on.sort(a, descending=descending), np.take_along_axis(a, order, -1))


@pytest.mark.parametrize("dtype", NUMBERS)
def test_ragged_segments(on, dtype):
    offsets = 3 + np.cumsum([0, 0, 1, 5, 0, 700, 33, 2, 0])
    a = sample(dtype, offsets[-1] + 4)
    order = ragged_order(a, offsets)
    local = order.copy()
    local[3:-4] -= np.repeat(offsets[:-1], np.diff(offsets))
    same(on.sort(a, offsets=offsets), a[order])
    same(on.argsort(a, offsets=offsets), local)
    same(on.argsort(a, offsets=offsets, global_positions=True), order)
    same(on.sort_by_key(a, np.arange(len(a)), offsets=offsets)[1], order)


@pytest.mark.parametrize("dtype", INTEGERS)
def test_items_outside_all_segments_stay(on, dtype):
    same(on.sort(np.array([9, 3, 1, 7]), offsets=np.array([1, 3], dtype)), [9, 1, 3, 7])
    same(on.sort(np.array([9, 3, 1, 7]), offsets=np.array([2], dtype)), [9, 3, 1, 7])


@pytest.mark.parametrize("dtype", FLOATS)
def test_special_floats(on, dtype):
    a = np.array([0, np.nan, -0.0, -np.nan, np.inf, -np.inf, 0, 1], dtype)
    same(on.argsort(a), [5, 0, 2, 6, 7, 4, 1, 3])
    same(on.argsort(a, descending=True), [4, 7, 0, 2, 6, 5, 1, 3])
    tiny = np.finfo(dtype).smallest_subnormal
    same(on.argsort(np.array([tiny, 0, -tiny], dtype)), [2, 1, 0])
    with np.errstate(invalid="ignore"):
        sums = np.array([np.inf, 1], dtype) + np.array([-np.inf, 1], dtype)
    same(on.sort(sums), [2, np.nan])


def test_every_half_keeps_its_bits(on):
    bits = np.arange(2**16, dtype=np.uint16)
    result = on.sort(bits.view(np.float16))
    same(np.sort(result.view(np.uint16)), bits)
    same(result, np.sort(bits.view(np.float16).astype(np.float32)).astype(np.float16))


def test_nothing_to_sort(on):
    same(on.sort(np.empty((2, 0))), np.empty((2, 0)))
    same(on.sort(np.array(5)), np.array(5))
    a = sample("int32", 100_000)
    same(on.sort(a, offsets=np.repeat([0, len(a)], 500_000)), np.sort(a))


@pytest.mark.parametrize(
    "dtypes", [[], ["bool"], ["float32"], ["complex64"], ["complex128"], ["int16", "float64"]]
)
def test_values_of_any_type_and_number(on, dtypes):
    keys = sample("float32", (50, 3))
    values = [sample("int8", keys.shape, 1).astype(dtype) for dtype in dtypes]
    for result, given_array in zip(
        on.sort_by_key(keys, *values, axis=0), [keys, *values], strict=True
    ):
        same(result, np.take_along_axis(given_array, stable_order(keys, 0), 0))


@pytest.mark.parametrize("dtype", ["int8", "float32", "int64"])
def test_in_place(mutable, dtype):
    a = mutable.put(np.array([9, 3, 1, 7], dtype))
    assert lw.sort(a, offsets=[1, 3], out=a) is a
    same(mutable.get(a), [9, 1, 3, 7])
    for count in 1, 2:
        keys = sample(dtype, (3, 5000))
        columns = tuple(mutable.put(keys) for _ in range(1 + count))
        lw.sort_by_key(*columns, out=columns)
        for column in columns:
            same(mutable.get(column), np.sort(keys))


@pytest.mark.parametrize(
    "options, error, message",
    [
        ({"offsets": np.array([0, 3, 2])}, ValueError, "offset 2 of offsets"),
        ({"offsets": np.array([-1, 2])}, ValueError, "offset 0 of offsets"),
        ({"offsets": np.array([0, 2**63], np.uint64)}, ValueError, "offset 1 of offsets"),
        ({"offsets": np.array([0.0, 2.0])}, TypeError, "offsets has dtype float64"),
        ({"offsets": np.array([[0, 2]])}, ValueError, r"offsets has shape \(1, 2\)"),
        ({"axis": 1}, ValueError, "axis is 1"),
        ({"axis": 0.0}, TypeError, "axis is 0.0"),
    ],
)
@pytest.mark.parametrize("call", ["sort", "argsort", "sort_by_key"])
def test_bad_arguments(on, call, options, error, message):
    with pytest.raises(error, match=f"^lanewise.{call}: {message}"):
        getattr(on, call)(np.array([3, 2, 1]), **options)


def test_values_must_have_the_shape_of_the_keys(on):
    with pytest.raises(ValueError, match=r"values has shape \(2,\), expected \(3,\)"):
        on.sort_by_key(np.arange(3), np.arange(2))
