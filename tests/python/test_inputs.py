"""What is not a plain array of numbers gives the right answer, or an error that names the cause."""

import array
import datetime
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from oracles import same

import lanewise as lw


@pytest.mark.parametrize(
    "values",
    [[3, 1, 2], (3, 1, 2), range(3, 0, -1), array.array("q", [3, 1, 2])]
    + [pd.Series([3, 1, 2], dtype=dtype) for dtype in ("int64", "Int64", "category")]
    + [pd.Series([3, 1, 2], index=["null_count", "isna", "x"]), pd.Index([3, 1, 2])],
)
def test_sequences(values):
    same(lw.sort(values), np.array([1, 2, 3]))


def test_lists_and_scalars_go_to_the_device_of_the_arrays(on):
    same(on.searchsorted(np.array([1, 2, 3]), [2.5, 0]), [2, 0])
    same(on.searchsorted([1, 2, 3], np.array([2.5, 0])), [2, 0])
    same(on.searchsorted(np.array([1, 2, 3]), np.float32(2.5)), 2)
    same(on.gather(np.array([1, 2, 3]), []), np.array([], int))


def test_polars_series():
    pl = pytest.importorskip("polars")
    chunks = pl.concat([pl.Series([3.0]), pl.Series([np.nan, 1.0])], rechunk=False)
    same(lw.sort(chunks), [1, 3, np.nan])
    same(lw.select([1, 2], pl.Series([False, True])), [2])
    dates = pl.Series(np.array(["2020-01-01", "2020-01-03"], "M8[ms]"))
    for each in dates, dates.dt.date(), dates.dt.replace_time_zone("UTC"):
        assert lw.asof(each, np.datetime64("2020-01-02")) == 0
    for values in [1, None], [1.0, None], [[1, None]]:
        with pytest.raises(ValueError, match="a holds nulls"):
            lw.sort(pl.Series(values))


@pytest.mark.parametrize("dtype", ["U3", "S5", "M8[s]", "longdouble", [("a", "u1"), ("b", "f8")]])
def test_items_that_are_only_moved_may_have_any_dtype(dtype):
    a = np.arange(4).astype(dtype)
    same(lw.gather(a, [2, 0]), a[[2, 0]])
    same(lw.select(a, [True, False, True, False]), a[[0, 2]])
    same(lw.sort_by_key([3, 2, 1, 0], a)[1], a[::-1])
    same(lw.scatter(a.copy(), [3, 2, 1, 0], a), a[::-1])


@pytest.mark.parametrize(
    "values, error, message",
    [
        (np.ma.array([2, 1], mask=[True, False]), TypeError, "is a masked array"),
        (pd.Series([2, None], dtype="Int64"), ValueError, "holds nulls"),
        (pd.Series([2, None], dtype="category"), ValueError, "holds nulls"),
        (pd.array([2**60 + 1, None], dtype="Int64"), ValueError, "holds nulls"),
        (pd.DataFrame({"x": pd.array([1, None], dtype="Int64")}), ValueError, "holds nulls"),
        ([np.ma.array([2, 1], mask=[True, False])], TypeError, "is a masked array"),
        (datetime.timedelta.max, ValueError, "holds 999999999 days"),
        (np.array([2, 1], object), TypeError, "has dtype object"),
        ([2, None], TypeError, "has dtype object"),
        (2**64, TypeError, "has dtype object"),
        (["b", "a"], TypeError, "has dtype <U1"),
        ([1j], TypeError, "has dtype complex128"),
        ([[1], [1, 2]], TypeError, "cannot be read as an array"),
        ([2**63 + 1, -1], ValueError, "holds integers that no one dtype holds"),
        (None, TypeError, "is None"),
        (np.zeros((1,) * 11), ValueError, "has shape .* expected at most 10 axes"),
        (np.zeros((1,) * 40), ValueError, "has 40 axes"),
    ],
)
def test_refused(values, error, message):
    with pytest.raises(error, match="^lanewise.sort: a " + message):
        lw.sort(values)


def test_running_out_of_memory(on):
    rows = np.zeros((1, 2**22), np.int64)
    with pytest.raises(MemoryError, match="^lanewise.gather: out of memory"):
        on.gather(rows, np.zeros(2**23, np.int8))
    same(on.sort(np.array([2, 1])), [1, 2])


SHORT_OF_MEMORY = """
import resource, numpy as np, lanewise as lw
lw.set_num_threads(1)
keys, values = np.arange(2_000_000, 0, -1, dtype="i4"), np.zeros(2_000_000, "S200")
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 200_000_000, -1))
try:
    lw.sort_by_key(keys, values, out=(keys, values))
except MemoryError:
    print(keys[0])
"""


def test_running_out_of_memory_in_place_parts_no_key_from_its_value():
    assert int(subprocess.check_output([sys.executable, "-c", SHORT_OF_MEMORY])) == 2_000_000


def test_calls_hold_no_references():
    a, out = np.arange(10), np.empty(10, int)
    before = sys.getrefcount(a), sys.getrefcount(out)
    for _ in range(10):
        lw.sort(a[::-1], out=out), lw.SortedIndex(a), lw.sort_by_key(a, a)
        with pytest.raises(IndexError):
            lw.gather(a, a + 1, out=out)
    assert (sys.getrefcount(a), sys.getrefcount(out)) == before


def test_a_masked_array_is_refused_however_deep_in_lists():
    masked = np.ma.array([2, 1], mask=[True, False])
    with pytest.raises(TypeError, match="a is a masked array"):
        lw.sort([[masked], [masked]])
