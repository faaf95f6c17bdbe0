import copy
import pickle

import numpy as np
import pytest
from oracles import NUMBERS, exact_bounds, same, sample

import lanewise as lw


def test_describes_itself(on):
    index = on.SortedIndex(np.arange(5000, dtype=np.float32), np.array([0, 10, 5000]))
    assert (len(index), index.table_count) == (5000, 2)
    assert 4 * 5000 <= index.nbytes <= 16 * 5000 + 8 * 2 + 64
    place = "cpu" if on.device == "cpu" else "cuda:0"
    assert repr(index) == (
        f"SortedIndex(keys=5000, tables=2, dtype=float32, device={place}, nbytes={index.nbytes})"
    )


def test_owns_its_keys(mutable):
    keys = mutable.put(np.array([1, 2, 3]))
    index = lw.SortedIndex(keys)
    lw.scatter(keys, [0, 1, 2], 9)
    same(mutable.searchsorted(index, np.array([3])), [2])


@pytest.mark.parametrize("dtype", NUMBERS)
def test_pickles(on, dtype):
    keys, queries = np.sort(sample(dtype, (2, 200))), sample(dtype, 50, 1)
    expected = exact_bounds(keys[1], queries)
    for index, table in [
        (on.SortedIndex(keys[1]), 0),
        (on.SortedIndex(keys), 1),
        (on.SortedIndex(keys.ravel(), np.array([3, 200, 400], np.int32)), 1),
    ]:
        for loaded in pickle.loads(pickle.dumps(index)), copy.deepcopy(index):
            assert repr(loaded) == repr(index)
            same(on.searchsorted(loaded, queries, table_ids=table), expected)
            same(on.get(lw.searchsorted(loaded, queries.tolist(), table_ids=table)), expected)


def test_refuses_a_pickle_of_another_format():
    index = lw.SortedIndex.__new__(lw.SortedIndex)
    with pytest.raises(ValueError, match="format 99, expected 1"):
        index.__setstate__((99, [1, 2], None))
    with pytest.raises(ValueError, match="never built"):
        lw.searchsorted(index, 1)


def test_empty(on):
    index = on.SortedIndex(np.array([], np.float32))
    assert len(index) == 0
    same(on.searchsorted(index, np.array([1.0])), [0])


@pytest.mark.parametrize(
    "keys, offsets, message",
    [
        ([1, 3, 2], None, "not sorted: the key at position 2"),
        ([1, np.nan, 2], None, "not sorted: the key at position 2"),
        ([5, 1, 3, 2], [0, 1, 4], "table 1 is not sorted"),
        ([1, 2, 3], [0, 2, 1], "offset 2 of offsets"),
        ([1, 2, 3], [0, 4], "offset 1 of offsets"),
        ([1, 2, 3], [], "offsets is empty"),
        ([[1, 2, 3]], [0, 3], "expected one axis for offsets"),
        (1, None, "expected 1 or more axes"),
    ],
)
def test_bad_keys_and_offsets(on, keys, offsets, message):
    with pytest.raises(ValueError, match="^lanewise.SortedIndex: .*" + message):
        on.SortedIndex(np.array(keys), offsets)
