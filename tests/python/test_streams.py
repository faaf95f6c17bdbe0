"""GPU work goes on the framework's stream, takes its memory, and can be captured in its graphs."""

import contextlib
import threading

import numpy as np
import pytest
from calls import calls, name_of, run
from libraries import PyTorch
from oracles import ragged_order, same

import lanewise as lw

pytestmark = pytest.mark.filterwarnings("ignore:The CUDA Graph is empty")


@contextlib.contextmanager
def side_stream(gpu):
    """One that does not wait for the default stream."""
    if isinstance(gpu, PyTorch):
        gpu.torch.cuda.synchronize()
        with gpu.torch.cuda.stream(gpu.torch.cuda.Stream()):
            yield
    else:
        gpu.cupy.cuda.Device().synchronize()
        with gpu.cupy.cuda.Stream(non_blocking=True):
            yield


def capture(gpu, work):
    """What `work` returns, and a function that replays it on the current stream."""
    if isinstance(gpu, PyTorch):
        graph = gpu.torch.cuda.CUDAGraph()
        with gpu.torch.cuda.graph(graph):
            return work(), graph.replay
    stream = gpu.cupy.cuda.get_current_stream()
    stream.begin_capture()
    try:
        result = work()
    finally:
        graph = stream.end_capture()
    return result, graph.launch


def bytes_in_use(gpu):
    if isinstance(gpu, PyTorch):
        return gpu.torch.cuda.memory_allocated()
    return gpu.cupy.get_default_memory_pool().used_bytes()


def test_sees_what_slow_work_on_the_current_stream_writes(gpu):
    a, new = gpu.put(np.zeros(3)), gpu.put(np.array([3.0, 1.0, 2.0]))
    large = gpu.put(np.zeros(2**24, np.float32))
    with side_stream(gpu):
        for _ in range(2):  # the first turn loads the kernels, which waits for the GPU
            a[:] = 0
            for _ in range(500):
                large += 1
            a[:] = new
            result = gpu.get(lw.sort(a))
        same(result, [1, 2, 3])


@pytest.mark.parametrize(
    "call, again",
    [pytest.param(*both, id=name_of(both[0])) for both in zip(calls(), calls(1), strict=True)],
)
def test_replays_on_new_data(gpu, call, again):
    with side_stream(gpu):
        held = {}
        run(lw, call, lambda array: held.setdefault(id(array), gpu.put(array)))

        def work():
            return run(lw, call, lambda array: held[id(array)])

        if not call.can_be_captured:
            with pytest.raises(ValueError, match="which a CUDA graph cannot capture"):
                capture(gpu, work)
            return
        results, replay = capture(gpu, work)
        old, new = ([*each.arguments, *each.options.values()] for each in (call, again))
        for before, after in zip(old, new, strict=True):
            if id(before) in held:
                held[id(before)][...] = gpu.put(after)
        replay()
        for result, expected in zip(results, run(gpu, again), strict=True):
            same(gpu.get(result), expected)


def test_a_graph_and_later_calls_keep_their_memory_apart(gpu):
    random = np.random.default_rng(0)
    a = random.random(200_000, np.float32)
    first, second = (np.sort(random.integers(0, len(a), 502)) for _ in range(2))
    with side_stream(gpu):
        keys, offsets = gpu.put(a), gpu.put(first.astype(np.int32))
        result, replay = capture(gpu, lambda: lw.sort(keys, offsets=offsets))
        bystanders = [gpu.put(np.full(2**bits, 7, np.uint8)) for bits in range(6, 22)]
        larger = random.random(1_000_000, np.float32)
        same(gpu.sort(larger), np.sort(larger))
        offsets[...] = gpu.put(second.astype(np.int32))
        replay()
        same(gpu.get(result), a[ragged_order(a, second)])
        assert all((gpu.get(each) == 7).all() for each in bystanders)


def test_what_cannot_be_captured_says_so(gpu):
    a = gpu.put(np.arange(3))
    for work in lambda: lw.SortedIndex(a), lambda: lw.searchsorted(a, [1]):
        with side_stream(gpu), pytest.raises(ValueError, match="a CUDA graph cannot capture"):
            capture(gpu, work)


def test_memory_comes_from_the_framework_and_goes_back(gpu):
    keys = gpu.put(np.arange(1_000_000))
    before = bytes_in_use(gpu)
    index = lw.SortedIndex(keys)
    assert bytes_in_use(gpu) >= before + index.nbytes
    with side_stream(gpu):
        same(gpu.searchsorted(index, np.array([5])), [5])
    lw.argsort(keys[::2])
    del index
    assert bytes_in_use(gpu) <= before


def test_a_new_thread(gpu):
    a, results = gpu.put(np.array([2, 1])), []
    thread = threading.Thread(target=lambda: results.append(lw.sort(a)))
    thread.start()
    thread.join()
    same(gpu.get(results[0]), [1, 2])


def test_unchecked_bad_values_stay_inside_the_arrays(gpu):
    guarded = gpu.put(np.zeros(5, int))
    lw.scatter(guarded[1:4], [-1, 1, 3], 9, check=False)
    same(gpu.get(guarded), [0, 0, 9, 0, 0])
    lw.sort([3, 2, 1], offsets=[-4, 9, 1, 50], out=guarded[1:4], check=False)
    same(gpu.get(guarded)[[0, 4]], [0, 0])
