import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from oracles import INTEGERS, NUMBERS, any_array, same, sample

import lanewise as lw

MOVED = [*NUMBERS, "complex64", "complex128"]


@given(any_array(MOVED, 1, 3, 5), st.sampled_from(INTEGERS), st.data())
def test_gather_agrees_with_numpy(on, a, dtype, data):
    shapes = array_shapes(min_dims=0, max_dims=2, min_side=0)
    indices = data.draw(arrays(dtype, shapes, elements=st.integers(0, len(a))))
    padded = np.concatenate([a, np.ones((1, *a.shape[1:]), a.dtype)])
    same(on.gather(a, indices, fill=1), padded[indices.astype(int)])
    same(on.gather(padded, indices), padded[indices.astype(int)])


def test_no_match_never_reads_the_last_row(on):
    same(on.gather(np.array([10, 20]), np.array([-1]), fill=0), [0])
    same(
        on.gather(np.ones((2, 3)), np.array([2**63 - 1, -(2**63)]), fill=np.nan), [[np.nan] * 3] * 2
    )
    with pytest.raises(IndexError, match=r"^lanewise.gather: indices\[1\] is -1"):
        on.gather(np.array([10, 20]), np.array([0, -1]))


@pytest.mark.parametrize(
    "dtype, fill, error",
    [("uint8", 256, ValueError), ("uint64", -1, ValueError), ("int32", 0.5, ValueError)]
    + [("int64", np.nan, ValueError), ("float32", 1e300, ValueError), ("float64", 1j, TypeError)]
    + [("int64", "a", TypeError), ("int64", [1, 2], ValueError)],
)
def test_a_fill_that_the_dtype_cannot_hold(on, dtype, fill, error):
    with pytest.raises(error, match="^lanewise.gather: fill"):
        on.gather(np.zeros(2, dtype), np.array([5]), fill=fill)


@pytest.mark.parametrize("dtype", MOVED)
@pytest.mark.parametrize("row", [(), (3,), (2, 2)])
def test_scatter_agrees_with_numpy(mutable, dtype, row):
    expected = sample("int8", (500, *row)).astype(dtype)
    indices = np.random.default_rng(0).permutation(500)[:300].astype(np.int32)
    values = sample("int8", (300, *row), 1).astype(dtype)
    out = mutable.put(expected)
    assert lw.scatter(out, mutable.put(indices), mutable.put(values)) is out
    expected[indices] = values
    same(mutable.get(out), expected)


def test_scatter_broadcasts_its_values_and_keeps_the_rest_of_a_view(mutable):
    out = mutable.put(np.arange(8, dtype=np.float32).reshape(4, 2))
    lw.scatter(out[:, 1], [0, 2], -1)
    same(mutable.get(out), [[0, -1], [2, 3], [4, -1], [6, 7]])


def test_one_of_the_repeated_rows_wins_whole(mutable):
    values = np.repeat(np.arange(100_000, dtype=np.int32), 7).reshape(-1, 7)
    rows = mutable.scatter(np.zeros((3, 7), np.int32), np.arange(100_000) % 3, values)
    assert (rows == rows[:, :1]).all()
    same(rows[:, 0] % 3, [0, 1, 2])


@pytest.mark.parametrize(
    "indices, values, error, message",
    [
        ([0, 3], [1, 2], IndexError, r"indices\[1\] is 3"),
        ([0, -1], [1, 2], IndexError, r"indices\[1\] is -1"),
        ([0, 1], [1, 2, 3], ValueError, "values"),
        ([0, 1], [[1, 2]], ValueError, "values"),
        ([0, 1], [1, 2.5], ValueError, "values holds 2.5"),
        ([True, False], [1, 2], TypeError, "indices has dtype bool"),
    ],
)
def test_a_bad_scatter_writes_nothing(mutable, indices, values, error, message):
    out = mutable.put(np.zeros(3, int))
    with pytest.raises(error, match="^lanewise.scatter: " + message):
        lw.scatter(out, indices, values)
    same(mutable.get(out), [0, 0, 0])
