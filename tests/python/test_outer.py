import operator

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import NUMBERS, any_array, edges, same, sample

pytestmark = pytest.mark.filterwarnings("ignore:(overflow|invalid value) encountered")

ARITHMETIC = ["add", "subtract", "multiply", "minimum", "maximum", "abs_diff"]
OPERATIONS = [*ARITHMETIC, "bitwise_and", "bitwise_or", "bitwise_xor", "hamming"]
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def stored(a, b, op):
    """NumPy's product. Raises TypeError where the types do not have the operation."""
    if op == "hamming":
        bits = np.bitwise_xor.outer(a, b)
        return np.bitwise_count(bits.view(f"u{bits.itemsize}"))
    if op != "abs_diff":
        return getattr(np, op).outer(a, b)
    if "f" in a.dtype.kind + b.dtype.kind:
        return np.abs(np.subtract.outer(a, b))
    exact = np.abs(np.subtract.outer(a.astype(object), b.astype(object)))
    return exact.astype(f"u{np.bitwise_or(a[:0], b[:0]).itemsize}")


def stored_if_defined(on, a, b, op):
    try:
        return stored(a, b, op)
    except TypeError:
        with pytest.raises(TypeError, match=f"op is '{op}', which a of {a.dtype} and b of"):
            on.outer(a, b, op)
        return None


def check_reductions(on, a, b, op, product):
    for axis in None, 0, 1:
        for how in "min", "max", "argmin", "argmax":
            same(on.outer_reduce(a, b, op, how, axis=axis), getattr(product, how)(axis))
        total = on.outer_reduce(a, b, op, "sum", axis=axis)
        if product.dtype.kind != "f":
            same(total, product.sum(axis))
            continue
        magnitudes = np.abs(product).sum(axis, np.float64)
        error = np.abs(total - product.sum(axis, np.float64))
        allowed = max(np.finfo(product.dtype).eps, 1e-6) * magnitudes
        assert total.dtype == product.dtype
        assert np.all((error <= allowed) | ~(magnitudes < np.finfo(product.dtype).max))


@pytest.mark.parametrize("first", NUMBERS)
def test_every_operation_on_any_two_types(on, first):
    for a, b in ((edges(first), edges(second)) for second in NUMBERS):
        for op in OPERATIONS:
            if (product := stored_if_defined(on, a, b, op)) is not None:
                same(on.outer(a, b, op), product)


@pytest.mark.parametrize("dtype", NUMBERS)
def test_every_reduction_of_every_operation(on, dtype):
    a, b = sample(dtype, 150), sample(dtype, 333, 1)
    finite = a[np.abs(a.astype(float)) < 99], b[np.abs(b.astype(float)) < 99]
    for op in OPERATIONS:
        for sides in (a, b), finite:
            if (product := stored_if_defined(on, *sides, op)) is not None:
                check_reductions(on, *sides, op, product)


@given(any_array(max_side=9), any_array(max_side=9), st.sampled_from(OPERATIONS), st.data())
def test_agrees_with_numpy(on, a, b, op, data):
    if (product := stored_if_defined(on, a, b, op)) is None:
        return
    same(on.outer(a, b, op), product)
    if product.size != 0:
        check_reductions(on, a, b, op, product)
    name, compare = data.draw(st.sampled_from(list(COMPARISONS.items())))
    threshold = data.draw(st.sampled_from([1, *product.flat]))
    same(
        np.stack(on.outer_select(a, b, op, name, threshold)),
        np.stack(compare(product, threshold).nonzero()),
    )


@pytest.mark.parametrize(
    "dtype", ["bool", "int8", "uint32", "int64", "uint64", "float16", "float32"]
)
def test_a_numpy_threshold_compares_exactly(on, dtype):
    a, one = edges(dtype), np.ones(1, dtype)
    for threshold in [
        *edges("float64"),
        np.float64(0.1),
        np.int64(2**53 + 1),
        np.uint64(2**64 - 1),
    ]:
        for name, compare in COMPARISONS.items():
            expected = [i for i, item in enumerate(a.tolist()) if compare(item, threshold.item())]
            same(on.outer_select(a, one, "multiply", name, threshold)[0], expected)


def test_a_python_threshold_is_rounded_to_the_floats_as_in_numpy(on):
    for dtype in "float16", "float32":
        same(on.outer_select(np.array([0.1], dtype), np.zeros(1, dtype), "add", "==", 0.1)[0], [0])


@pytest.mark.parametrize("threshold", [3, 900])
def test_few_pairs_or_most_pass(on, threshold):
    a, b = np.arange(700, dtype=np.int32), np.arange(1000, dtype=np.int32)
    expected = (stored(a, b, "abs_diff") < threshold).nonzero()
    same(np.stack(on.outer_select(a, b, "abs_diff", "<", threshold)), np.stack(expected))


def test_one_side_longer_than_a_grid(on):
    long, one = np.arange(2_097_121, dtype=np.int32), np.ones(1, np.int32)
    same(on.outer(long, one, "add"), long[:, None] + 1)
    same(on.outer(one, long, "add"), long[None] + 1)


def test_counts_more_than_2_to_the_32_pairs(on):
    ones = np.ones(65_567, bool)
    assert on.outer_reduce(ones, ones, "bitwise_and", "sum") == 4_299_031_489


def test_an_empty_side(on):
    none, some = np.array([], np.int32), np.array([1, 2], np.int32)
    same(on.outer_reduce(none, some, "add", "sum", axis=0), [0, 0], np.int64)
    same(on.outer_reduce(none, some, "add", "sum"), 0, np.int64)
    same(on.outer_reduce(none, some, "add", "min", axis=1), none)
    for axis in None, 0:
        with pytest.raises(ValueError, match="a is empty, and so has no 'argmax'"):
            on.outer_reduce(none, some, "add", "argmax", axis=axis)


@pytest.mark.parametrize(
    "call, arguments, error, message",
    [
        ("outer", ([[1]], "add"), ValueError, r"b has shape \(1, 1\)"),
        ("outer", ([1j], "add"), TypeError, "b has dtype complex128"),
        ("outer", ([1], "divide"), ValueError, "op is 'divide'"),
        ("outer_reduce", ([1], "add", "mean"), ValueError, "reduce is 'mean'"),
        ("outer_select", ([1], "add", "=", 1), ValueError, "compare is '='"),
        ("outer_select", ([1], "add", "<", [1, 2]), TypeError, r"threshold is \[1, 2\]"),
    ],
)
def test_bad_arguments(on, call, arguments, error, message):
    with pytest.raises(error, match=f"^lanewise.{call}: {message}"):
        getattr(on, call)(np.array([1]), *arguments)
