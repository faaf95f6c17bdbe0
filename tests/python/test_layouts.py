"""However an array lies in memory, every call gives what it gives for a plain one."""

import numpy as np
import pytest
from calls import calls, name_of, run
from oracles import same

import lanewise as lw

every_call = pytest.mark.parametrize("call", calls(), ids=name_of)
every_out = pytest.mark.parametrize("call", [c for c in calls() if c.takes_out], ids=name_of)


def shifted(library, array):
    return library.put(np.insert(array.ravel(), 0, 0))[1:].reshape(array.shape)


def column(library, array):
    return library.put(np.stack([array, np.zeros_like(array), array], -1))[..., 0]


def reversed_with_gaps(library, array):
    if not library.has_negative_strides:
        pytest.skip("this library has no negative strides")
    return library.put(np.repeat(array[::-1], 2, 0))[::-2]


def fortran(library, array):
    return library.put(array.T).swapaxes(0, -1)


every_view = pytest.mark.parametrize("view", [shifted, column, reversed_with_gaps, fortran])


@every_call
@every_view
def test_views_as_inputs(mutable, call, view):
    results = run(lw, call, lambda array: view(mutable, array))
    for result, expected in zip(results, run(mutable, call), strict=True):
        same(mutable.get(result), expected)


@every_out
@every_view
def test_views_as_out(mutable, call, view):
    expected = run(mutable, call)[0]
    out = view(mutable, np.zeros_like(expected))
    same(mutable.get(run(lw, call, mutable.put, out=out)[0]), expected)
    same(mutable.get(out), expected)


def read_only(array):
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)


def byte_swapped(array):
    return array.astype(array.dtype.newbyteorder())


def misaligned(array):
    return np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


def packed_field(array):
    records = np.zeros(array.shape, [("tag", "u1"), ("value", array.dtype)])
    records["value"] = array
    return records["value"]


def subclass(array):
    return array.view(np.recarray)


@every_call
@pytest.mark.parametrize("form", [read_only, byte_swapped, misaligned, packed_field, subclass])
def test_forms_that_only_numpy_has(call, form):
    for result, expected in zip(run(lw, call, form), run(lw, call), strict=True):
        same(result, expected)


def test_broadcast_inputs(mutable):
    row = mutable.put(np.array([3, 1, 2]))
    rows = row.expand(2, 3) if hasattr(row, "expand") else np.broadcast_to(row, (2, 3))
    same(mutable.get(lw.sort(rows)), [[1, 2, 3]] * 2)
    with pytest.raises(ValueError, match="out (overlaps itself|is read-only)"):
        lw.sort(mutable.put(np.zeros((2, 3), int)), out=rows)


def test_an_out_of_stride_0_or_of_sliding_windows():
    for strides in (0, 8), (8, 8):
        out = np.lib.stride_tricks.as_strided(np.zeros(6), (2, 3), strides)
        with pytest.raises(ValueError, match="out overlaps itself"):
            lw.sort(np.ones((2, 3)), out=out)


def test_an_out_may_lie_between_the_items_of_an_input(mutable):
    both = mutable.put(np.array([[3, 0], [1, 0], [2, 0]]))
    lw.argsort(both[:, 0], out=both[:, 1])
    same(mutable.get(both), [[3, 1], [1, 2], [2, 0]])


def test_an_out_that_overlaps_an_input(mutable):
    a = mutable.put(np.array([0, 1, 2, 3]))
    for attempt, name in [
        (lambda: lw.sort(a[1:], out=a[:-1]), "a"),
        (lambda: lw.argsort(a, out=a), "a"),
        (lambda: lw.searchsorted([1], a, out=a), "queries"),
        (lambda: lw.gather([5, 6, 7, 8], a, out=a), "indices"),
        (lambda: lw.scatter(a, [3, 2], a[:2]), "values"),
        (lambda: lw.sort_by_key(a, [1, 2, 3, 4], out=(a, a)), "out"),
    ]:
        with pytest.raises(ValueError, match=f"out overlaps {name}"):
            attempt()
    same(mutable.get(a), [0, 1, 2, 3])


@every_out
def test_a_wrong_out_is_left_untouched(mutable, call):
    expected = run(lw, call)[0]
    for wrong, error in [
        (np.ones(expected.shape, np.uint16), TypeError),
        (np.ones((*expected.shape, 2), expected.dtype), ValueError),
    ]:
        out = mutable.put(wrong)
        with pytest.raises(error, match=f"^lanewise.{call.name}: out has"):
            run(lw, call, mutable.put, out=out)
        same(mutable.get(out), wrong)


@pytest.mark.parametrize("form", [read_only, byte_swapped, list])
def test_an_out_that_cannot_be_written(form):
    with pytest.raises(ValueError, match="out is read-only"):
        lw.sort([2, 1], out=form(np.zeros(2, int)))


def test_bad_values_leave_out_untouched(mutable):
    out = mutable.put(np.array([7, 7, 7]))
    for attempt in [
        lambda: lw.sort([3, 2, 1], offsets=[1, 3, 2], out=out),
        lambda: lw.asof([2, 1], [1, 2, 3], out=out),
        lambda: lw.searchsorted([[1], [2]], [1, 2, 3], table_ids=[0, 1, 2], out=out),
        lambda: lw.gather([1, 2], [0, 1, 2], out=out),
    ]:
        with pytest.raises((ValueError, IndexError)):
            attempt()
        same(mutable.get(out), [7, 7, 7])
