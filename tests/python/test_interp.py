import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from oracles import FLOATS, NUMBERS, same

NUMBER = st.floats(-100, 100, width=16)
END = st.none() | NUMBER


@given(st.lists(st.tuples(NUMBER, NUMBER), min_size=1), st.lists(NUMBER), END, END)
def test_agrees_with_numpy(on, knots, points, left, right):
    xp, fp = np.array(sorted(knots)).T
    x = np.array([*points, *xp])
    expected = np.interp(x, xp, fp, left, right)
    assert_allclose(on.interp(x, xp, fp, left, right), expected, atol=1e-11, strict=True)
    assert_allclose(on.interp(x, on.SortedIndex(xp), fp, left, right), expected, atol=1e-11)


@pytest.mark.parametrize("knots", NUMBERS)
def test_the_result_is_float32_only_among_short_floats(on, knots):
    for points in NUMBERS:
        for values in "float16", "float32", "float64", "int16":
            is_short = {knots, points, values} <= set(FLOATS[:2])
            result = on.interp(
                np.array([1, 0], points), np.array([0, 1], knots), np.array([4, 6], values)
            )
            same(result, [6, 4], "float32" if is_short else "float64")


def test_cases_that_peers_get_wrong(on):
    jump = np.array([0, 1, 1, 2]), np.array([0, 10, 20, 30])
    same(on.interp(np.array([0.5, 1, 1.5]), *jump), [5, 20, 25])
    same(on.interp(np.array([2.0]), np.array([1, 2, 3]), np.array([1, 2, np.inf])), [2])
    same(on.interp(np.array([5]), np.array([0, 10]), np.array([0, 1])), [0.5], float)
    same(
        on.interp(np.array([2**62 + 1]), 2**62 + np.array([0, 4]), np.array([0, 1])), [0.25], float
    )
    same(on.interp(np.array([np.nan, 9]), np.array([1, 2, np.nan]), np.arange(3)), [np.nan, 1])


@pytest.mark.parametrize(
    "law, expected",
    {"histogram": 1, "linear": 6, "log_x": 8.5, "log_y": 2.519842, "log_log": 4}.items(),
)
def test_laws(on, law, expected):
    result = on.interp(np.array([2]), np.array([1, 4]), np.array([1, 16]), law=law)
    assert_allclose(result, [expected], rtol=1e-6)


def test_an_end_value_wins_over_extrapolation(on):
    knots = np.array([1, 2]), np.array([10, 20])
    same(on.interp(np.array([0, 3]), *knots, extrapolate=True), [0, 30])
    same(on.interp(np.array([0, 3]), *knots, left=-1, extrapolate=True), [-1, 30])


def test_columns_and_many_tables(on):
    random = np.random.default_rng(0)
    xp, fp, x = np.sort(random.random((3, 20))), random.random((3, 20, 2)), random.random((3, 7))
    expected = np.array([[np.interp(x[t], xp[t], fp[t, :, c]) for c in range(2)] for t in range(3)])
    expected = expected.transpose(0, 2, 1)
    assert_allclose(on.interp(x[0], xp[0], fp[0]), expected[0], strict=True)
    assert_allclose(on.interp(x, xp, fp), expected, strict=True)
    index, ids = on.SortedIndex(xp.ravel(), [0, 20, 40, 60]), np.arange(3)[:, None]
    assert_allclose(on.interp(x, index, fp.reshape(60, 2), table_ids=ids), expected, strict=True)


@pytest.mark.parametrize(
    "xp, fp, options, error, message",
    [
        ([2, 1], [0, 1], {}, ValueError, "in xp, the table is not sorted"),
        ([], [], {}, ValueError, "xp is empty"),
        ([1, 2], [0, 1, 2], {}, ValueError, r"fp has shape \(3,\), expected \(2,\)"),
        ([1, 2], [0, 1j], {}, TypeError, "fp has dtype complex128"),
        ([1, 2], [0, 1], {"law": "cubic"}, ValueError, "law is 'cubic'"),
        ([1, 2], [0, 1], {"left": "a"}, TypeError, "left is 'a'"),
    ],
)
def test_bad_arguments(on, xp, fp, options, error, message):
    with pytest.raises(error, match="^lanewise.interp: .*" + message):
        on.interp(np.array([1.5]), np.array(xp), np.array(fp), **options)
