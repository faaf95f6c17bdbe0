"""Counts beyond 32 bits."""

import os

import numpy as np
import pytest
from oracles import same

import lanewise as lw


def test_partition_more_than_2_to_the_32_bytes(mutable):
    if mutable.device == "cpu" and os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") < 2**34:
        pytest.skip("needs 16 GiB of memory")
    size, seed = 2**32 + 5, mutable.put(np.zeros(1, np.uint8))
    a = seed.new_zeros(size) if hasattr(seed, "new_zeros") else np.zeros(size, np.uint8, like=seed)
    lw.scatter(a, [7, size - 2], [2, 1])
    mask = a.view(mutable.put(np.array([True])).dtype)
    result, count = lw.stable_partition(a, mask)
    assert mutable.get(count) == 2
    same(mutable.get(lw.gather(result, [0, 1, 2, size - 2])), [2, 1, 0, 0])
    same(mutable.get(lw.select(result, mask)), [0, 0])


def test_positions_that_int32_cannot_hold():
    table = np.zeros(2**31, np.int32)  # never touched, so it takes no memory
    assert lw.searchsorted(table, 1) == 2**31
    with pytest.raises(ValueError, match="index_dtype is int32, expected room"):
        lw.searchsorted(table, 1, index_dtype=np.int32)
