import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from calls import calls, run
from oracles import same, sample

import lanewise as lw


@pytest.fixture
def restored_threads():
    before = lw.get_num_threads()
    yield
    lw.set_num_threads(before)


@pytest.mark.parametrize("threads", [1, 3])
def test_any_number_of_threads(restored_threads, threads):
    lw.set_num_threads(threads)
    assert lw.get_num_threads() == threads
    a = sample("int16", (700, 1000))
    same(lw.sort(a, 0), np.sort(a, 0))
    same(lw.select(a, a > 0), a[a > 0])


@pytest.mark.parametrize("n, error", [(0, ValueError), (10**9, ValueError), (1.5, TypeError)])
def test_a_bad_number_of_threads(n, error):
    with pytest.raises(error, match="^lanewise.set_num_threads: n is"):
        lw.set_num_threads(n)


def test_calls_from_many_threads(on):
    cases = calls() * 8
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda call: run(on, call)[0], cases))
    for result, call in zip(results, cases, strict=True):
        same(result, run(on, call)[0])


def test_the_gil_is_released():
    """With a switch interval of minutes, the other thread runs only when the GIL is given up."""
    a, ticks, done = np.random.default_rng(0).random(2_000_000), [0], threading.Event()

    def tick():
        while not done.is_set():
            ticks[0] += 1
            time.sleep(1e-4)

    interval, thread = sys.getswitchinterval(), threading.Thread(target=tick)
    sys.setswitchinterval(100)
    thread.start()
    try:
        before = ticks[0]
        for _ in range(5):
            lw.argsort(a)
        assert ticks[0] > before
    finally:
        done.set()
        thread.join()
        sys.setswitchinterval(interval)


FORKS = """
import os, signal, threading, numpy as np, lanewise as lw

def sorts(a):
    return bool((np.diff(lw.sort(a)) >= 0).all())

def keep_calling():
    while True:
        lw.sort(large[0, :3])

lw.set_num_threads(3)
large = np.random.default_rng(0).random((300, 1000))
threading.Thread(target=keep_calling, daemon=True).start()
for _ in range(50):
    assert sorts(large)
    if os.fork() == 0:
        signal.alarm(20)
        os._exit(0 if sorts(large) else 1)
    assert os.wait()[1] == 0
"""


def test_a_forked_child_can_call_while_the_parent_does():
    assert subprocess.run([sys.executable, "-c", FORKS], timeout=120, check=False).returncode == 0
