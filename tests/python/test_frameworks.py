"""What is special to PyTorch and to JAX."""

import subprocess
import sys

import numpy as np
import pytest
from libraries import library
from oracles import same

import lanewise as lw


@pytest.fixture(params=["torch-cpu", "torch-cuda"])
def pytorch(request):
    return library(request.param)


@pytest.fixture(params=["jax-cpu", "jax-cuda"])
def jax(request):
    return library(request.param)


def test_no_framework_is_imported():
    code = "import sys, lanewise; lanewise.sort([2, 1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "cupy", "jax", "pandas", "polars"} & set(modules)


def test_a_gradient_is_never_dropped(pytorch):
    a = pytorch.put(np.array([1.0, 2.0])).requires_grad_()
    for attempt, name in [
        (lambda: lw.sort(a), "a"),
        (lambda: lw.sort_by_key([2, 1], a), "values"),
        (lambda: lw.gather(a, [0]), "a"),
        (lambda: lw.select(a, [True, False]), "a"),
        (lambda: lw.interp(a, [0, 1], [0, 1]), "x"),
        (lambda: lw.interp([1], a, [0, 1]), "xp"),
        (lambda: lw.SortedIndex(a), "keys"),
        (lambda: lw.scatter(a, [0], 1), "out"),
    ]:
        with pytest.raises(ValueError, match=f": {name} requires a gradient"):
            attempt()
    with pytest.raises(TypeError, match="fill cannot be read"):
        lw.gather(a.detach(), [5], fill=a[0])
    same(pytorch.get(lw.argsort(a)), [0, 1])  # positions have no gradient to lose
    with pytorch.torch.no_grad():
        same(pytorch.get(lw.sort(a)), [1, 2])


def test_a_tangent_is_never_dropped(pytorch):
    forward, a = pytorch.torch.autograd.forward_ad, pytorch.put(np.ones(2))
    with forward.dual_level(), pytest.raises(ValueError, match="a requires a gradient"):
        lw.sort(forward.make_dual(a, a))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_trace_is_refused(pytorch):
    with pytest.raises(TypeError, match="torch.jit.trace cannot record"):
        pytorch.torch.jit.trace(lambda a: lw.sort(a), pytorch.put(np.ones(2)))


def test_autograd_notices_a_write(pytorch):
    weights, inputs = pytorch.put(np.ones(2)).requires_grad_(), pytorch.put(np.array([2.0, 1.0]))
    loss = (weights * inputs).sum()
    lw.sort(inputs, out=inputs)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_results_are_ordinary_tensors(pytorch):
    torch = pytorch.torch
    result = lw.argsort(pytorch.put(np.array([2, 1])), index_dtype=torch.int32)
    assert result.dtype == torch.int32
    assert result.resize_(100).shape == (100,)
    with torch.inference_mode():
        a = pytorch.put(np.array([2, 1])) + 0
        same(pytorch.get(lw.sort(a, out=a)), [1, 2])


def test_bfloat16(pytorch):
    a = pytorch.put(np.array([3, np.nan, -1, 0.5])).bfloat16()
    same(pytorch.get(lw.sort(a).double()), [-1, 0.5, 3, np.nan])
    same(pytorch.get(lw.searchsorted(lw.sort(a), 0.501)), 2)
    same(pytorch.get(lw.gather(a, [0, 9], fill=0.25).double()), [3, 0.25])
    same(pytorch.get(lw.scatter(a, [1], 7).double()), [3, 7, -1, 0.5])


def test_tensors_that_are_not_plain_memory(pytorch):
    torch, z = pytorch.torch, pytorch.put(np.array([1j, 2j]))
    for tensor in [
        z.conj(),
        z.conj().imag,
        z.real.to_sparse(),
        z.real.to(torch.float8_e5m2),
        torch.empty(2, device="meta"),
    ]:
        with pytest.raises(TypeError, match="^lanewise.gather: a "):
            lw.gather(tensor, [0])


def test_numpy_arrays_may_join_tensors_only_on_the_cpu(pytorch):
    table = pytorch.put(np.array([1, 2, 3]))
    if pytorch.device == "cpu":
        same(pytorch.get(lw.searchsorted(np.array([2]), table)), [0, 0, 1])
        return
    for each in table, lw.SortedIndex(table):
        for queries in np.array([2]), table.cpu():
            with pytest.raises(ValueError, match="queries is on the CPU and table on GPU 0"):
                lw.searchsorted(each, queries)


def test_two_frameworks_in_one_call(jax):
    tensor = library("torch-" + jax.device).put(np.array([1]))
    with pytest.raises(TypeError, match="queries is from jax and table from torch"):
        lw.searchsorted(tensor, jax.put(np.array([1])))


def test_jax_arrays_are_never_written(jax):
    a = jax.put(np.array([2, 1], np.int32))
    for attempt in lambda: lw.sort(a, out=a), lambda: lw.scatter(a, [0], 5):
        with pytest.raises(ValueError, match="out is read-only"):
            attempt()


def test_jax_can_use_the_results(jax):
    a = jax.put(np.array([3, 1, 2], np.float32))
    same(jax.get(a[lw.argsort(a * 2, index_dtype="int32")]), [1, 2, 3])
    same(jax.get(lw.sort(a.astype("bfloat16")).astype("float32")), [1, 2, 3])


def test_jax_arrays_without_values(jax):
    a = jax.put(np.array([2, 1], np.int32))
    with pytest.raises(TypeError, match="a is not a plain array"):
        jax.jax.jit(lw.sort)(a)
    a.delete()
    with pytest.raises(TypeError, match="a is not a plain array"):
        lw.sort(a)
