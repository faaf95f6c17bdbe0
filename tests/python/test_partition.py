import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from oracles import INTEGERS, NUMBERS, any_array, same, sample

import lanewise as lw

MOVED = [*NUMBERS, "complex64", "complex128"]


@given(any_array(MOVED, 1, 3, 6), st.data())
def test_masks_agree_with_numpy(on, a, data):
    mask = data.draw(arrays(bool, a.shape[: data.draw(st.integers(1, a.ndim))]))
    result, count = on.stable_partition(a, mask)
    same(result, np.concatenate([a[mask], a[~mask]]))
    same(count, np.array(mask.sum()))
    same(on.select(a, mask), a[mask])


@pytest.mark.parametrize("shape", [(300_007,), (30_011, 3)])
def test_many_tiles(on, shape):
    a, mask = sample("float32", shape), sample("int8", shape[0], 1) > 0
    same(on.stable_partition(a, mask)[0], np.concatenate([a[mask], a[~mask]]))
    same(on.select(a, mask), a[mask])


def test_a_mask_of_any_length_and_alignment(mutable):
    a, mask = np.arange(80), sample("int8", 80) > 0
    items, flags = mutable.put(a), mutable.put(mask)
    for first in range(17):
        for part in (slice(first, first + length) for length in (0, 1, 15, 16, 17, 47)):
            same(mutable.get(lw.select(items[part], flags[part])), a[part][mask[part]])


def test_opposite_tests_may_both_fail(on):
    a = np.array([1, np.nan, -1])
    result, count = on.stable_partition(a, a > 0)
    same(result, a)
    assert count == 1


def test_any_byte_but_0_is_true(mutable):
    mask = mutable.put(np.array([2, 0, 128, 255], np.uint8))
    mask = mask.view(mutable.put(np.array([True])).dtype)
    same(mutable.get(lw.select([1, 2, 3, 4], mask)), [1, 3, 4])
    assert mutable.get(lw.stable_partition([1, 2, 3, 4], mask)[1]) == 3


@pytest.mark.parametrize("shape", [(50_000,), (5000, 3)])
def test_in_place(mutable, shape):
    a, mask = sample("int32", shape), sample("int8", shape[0], 1) > 0
    items = mutable.put(a)
    assert lw.stable_partition(items, mutable.put(mask), out=items)[0] is items
    same(mutable.get(items), np.concatenate([a[mask], a[~mask]]))
    items = mutable.put(a)
    same(mutable.get(lw.select(items, mutable.put(mask), out=items)), a[mask])
    same(mutable.get(items), np.concatenate([a[mask], a[mask.sum() :]]))


def test_select_fills_only_the_front_of_out(mutable):
    out = mutable.put(np.full((4, 2), -1))
    same(mutable.get(lw.select([5, 6, 7], [True, False, True], out=out[:, 0])), [5, 7])
    same(mutable.get(out), [[5, -1], [7, -1], [-1, -1], [-1, -1]])
    with pytest.raises(ValueError, match=r"out has shape \(1,\), expected \(2,\)"):
        lw.select([5, 6, 7], [True, False, True], out=out[:1, 1])


@pytest.mark.parametrize("call", ["select", "stable_partition"])
def test_bad_masks(on, call):
    with pytest.raises(TypeError, match="mask has dtype int64, expected bool"):
        getattr(on, call)(np.arange(2), np.array([1, 0]))
    with pytest.raises(ValueError, match=r"mask has shape \(1,\), expected \(2,\)"):
        getattr(on, call)(np.arange(2), np.array([True]))


@pytest.mark.parametrize("dtype", INTEGERS)
@pytest.mark.parametrize("count, k", [(0, 0), (0, 3), (10, 1), (5000, 100), (5000, 70_000)])
def test_partition_by(on, dtype, count, k):
    buckets = np.random.default_rng(k).integers(0, min(k, np.iinfo(dtype).max), count).astype(dtype)
    order, offsets = on.partition_by(buckets, k)
    same(order, np.argsort(buckets, kind="stable"))
    same(offsets, np.searchsorted(np.sort(buckets).astype(int), np.arange(k + 1)))


@pytest.mark.parametrize(
    "buckets, k, message",
    [([0, 3], 3, r"buckets\[1\] is 3"), ([-1], 3, r"buckets\[0\] is -1"), ([0], -1, "k is -1")],
)
def test_bad_buckets(on, buckets, k, message):
    with pytest.raises(ValueError, match="^lanewise.partition_by: " + message):
        on.partition_by(np.array(buckets), k)
