import datetime
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import exact_bounds, plain_asof, same, stable_order

import lanewise as lw

MILLISECONDS = {"ms": 1, "250ms": 250, "s": 1000, "2s": 2000, "3s": 3000}


@st.composite
def times(draw, kind):
    """Times, and the same as milliseconds with NaN for NaT."""
    unit = draw(st.sampled_from(list(MILLISECONDS)))
    ticks = draw(st.lists(st.none() | st.integers(-6, 6), max_size=12))
    exact = np.array(ticks, float) * MILLISECONDS[unit]
    return np.array([-(2**63) if tick is None else tick for tick in ticks], int).view(
        f"{kind}8[{unit}]"
    ), exact


PAIRS = st.sampled_from("mM").flatmap(lambda kind: st.tuples(times(kind), times(kind)))


@given(PAIRS, st.sampled_from(["left", "right"]))
def test_unlike_units_compare_exactly_and_nat_is_last(pair, side):
    (table, exact_table), (queries, exact_queries) = pair
    expected = exact_bounds(np.sort(exact_table), exact_queries, side)
    same(lw.searchsorted(np.sort(table), queries, side), expected)
    same(lw.searchsorted(np.sort(table), queries, side, index_dtype="int32"), expected, np.int32)
    same(lw.searchsorted(lw.SortedIndex(np.sort(table)), queries, side), expected)


@given(PAIRS, st.sampled_from(["backward", "forward", "nearest"]), st.none() | st.integers(0, 4000))
def test_asof_treats_nat_as_nan(pair, direction, within):
    (table, exact_table), (queries, exact_queries) = pair
    table = np.sort(table)
    expected = plain_asof(np.sort(exact_table), exact_queries, direction, within)
    tolerance = None if within is None else np.timedelta64(within, "ms")
    options = {"direction": direction, "tolerance": tolerance}
    same(lw.asof(table, queries, **options), expected)
    same(lw.asof(lw.SortedIndex(table), queries, **options), expected)
    same(lw.asof(np.stack([table, table]), queries, **options), np.stack([expected] * 2))
    groups = {"table_groups": np.full(len(table), -5), "query_groups": -5}
    same(lw.asof(table, queries, **groups, **options), expected)


@given(PAIRS)
def test_interp_treats_nat_as_nan(pair):
    (table, exact_table), (queries, exact_queries) = pair
    table, exact_table = (
        np.sort(np.append(table, np.zeros(1, table.dtype))),
        np.sort([*exact_table, 0]),
    )
    values = np.arange(len(table)) ** 2.0
    expected = lw.interp(exact_queries, exact_table, values, extrapolate=True)
    for knots in table, lw.SortedIndex(table):
        np.testing.assert_allclose(
            lw.interp(queries, knots, values, extrapolate=True), expected, atol=1e-9
        )


@given(times("M"), st.booleans())
def test_sorts_put_nat_last(drawn, descending):
    a, exact = drawn
    order = stable_order(exact, descending=descending)
    same(lw.argsort(a, descending=descending), order)
    same(lw.sort(a, descending=descending), a[order])
    same(lw.sort_by_key(a, exact, descending=descending)[0], a[order])


def test_nat_is_never_the_nearest():
    table = np.array(["1700-01-01", "NaT"], "M8[ns]")
    assert lw.asof(table, np.datetime64("2200-01-01", "ns"), direction="nearest") == 0


def test_times_beyond_the_range_of_the_finer_unit():
    days = np.array(["0001-01-01", "2020-01-01", "9999-12-31"], "M8[D]")
    moments = np.array(["2019-12-31T23:59:59.999999999", "2020-01-01", "2200-01-01"], "M8[ns]")
    for table in days, lw.SortedIndex(days):
        same(lw.asof(table, moments), [0, 1, 1])
    for table in moments, lw.SortedIndex(moments):
        same(lw.searchsorted(table, days), [0, 1, 3])
    with pytest.raises(ValueError, match=r"keys hold times beyond the range of datetime64\[ns\]"):
        lw.asof(days, moments, direction="nearest")
    with pytest.raises(ValueError, match="queries hold times beyond the range"):
        lw.searchsorted(np.array([2**63 - 1], "M8[ns]"), days)


def test_months_are_as_long_as_the_calendar_says():
    months = np.array(["2021-01", "2021-03"], "M8[M]")
    assert lw.asof(months, np.datetime64("2021-02"), direction="nearest") == 1
    with pytest.raises(TypeError, match="months differ in length"):
        lw.asof(months, months, tolerance=np.timedelta64(1, "M"))


def test_the_times_of_pandas_and_of_python():
    table = pd.Series(pd.date_range("2024-01-01", periods=3, freq="h", tz="Etc/GMT-2", unit="ns"))
    hour_in_utc = datetime.datetime(2023, 12, 31, 23, tzinfo=datetime.UTC)
    assert lw.asof(table, hour_in_utc) == 1
    assert lw.asof(table, table[1] - pd.Timedelta(1, "ns")) == 0
    later = table + pd.Timedelta(minutes=10)
    same(lw.asof(table, later, tolerance=datetime.timedelta(minutes=10)), [0, 1, 2])
    same(
        lw.asof(table, later, tolerance=pd.Timedelta(minutes=10) - pd.Timedelta(1, "ns")), [-1] * 3
    )
    assert lw.asof(table, pd.NaT) == -1
    same(lw.asof(table, [datetime.date(2023, 1, 1), hour_in_utc]), [-1, 1])


def test_an_index_of_times_pickles():
    keys = np.array([1, 5, "NaT"], "m8[s]")
    index = pickle.loads(pickle.dumps(lw.SortedIndex(keys), protocol=0))
    same(lw.asof(index, keys, direction="forward"), [0, 1, -1])


def test_gather_fills_with_nat():
    a = np.array(["2020-01-01"], "M8[s]")
    same(lw.gather(a, [-1], fill=np.datetime64("NaT", "ns")), np.array(["NaT"], "M8[s]"))
    same(lw.gather(a - a, [-1], fill=pd.NaT), np.array(["NaT"], "m8[s]"))
    with pytest.raises(ValueError, match="fill holds"):
        lw.gather(a.astype("M8[ns]"), [-1], fill=np.datetime64("9999-01-01"))


@pytest.mark.parametrize(
    "table, queries, options, error, message",
    [
        (np.array([1], "M8[s]"), [1], {}, TypeError, "times on both sides"),
        (np.array([1], "M8[s]"), np.array([1], "m8[s]"), {}, TypeError, "cannot be compared"),
        (np.array([1], "m8[M]"), np.array([1], "m8[D]"), {}, TypeError, "no unit in common"),
        (np.array(["NaT", 1], "m8[s]"), np.array([1], "m8[s]"), {}, ValueError, "not sorted"),
        (np.array([1], "m8[s]"), np.array([1], "m8[s]"), {"tolerance": 1}, TypeError, "timedelta"),
        (
            np.array([1], "m8[s]"),
            np.array([1], "m8[s]"),
            {"tolerance": np.timedelta64("NaT", "s")},
            ValueError,
            "expected 0 or more",
        ),
    ],
)
def test_bad_times(table, queries, options, error, message):
    with pytest.raises(error, match="^lanewise.asof: .*" + message):
        lw.asof(table, queries, **options)
