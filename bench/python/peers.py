"""Each library's inputs, and its own best way to do each job."""

from typing import Any

import numpy as np

Array = Any


class NumPy:
    name = "NumPy"

    def __init__(self, seed: int) -> None:
        self.xp: Any = np
        self.random = np.random.default_rng(seed)

    def wait(self) -> None:
        pass

    def uniform(self, *shape: int) -> Array:
        return self.random.random(shape, np.float32)

    def integers(self, limit: int, count: int) -> Array:
        return self.random.integers(0, limit, count, np.int32)

    def put(self, array: Array) -> Array:
        return self.xp.asarray(array)

    def same(self, ours: Array, theirs: Array, rtol: float) -> bool:
        close = ours == theirs if rtol == 0 else abs(ours - theirs) <= rtol * (abs(theirs) + 1)
        return ours.shape == theirs.shape and bool(close.all())

    def sort(self, a: Array) -> Array:
        return self.xp.sort(a)

    def argsorts(self, a: Array) -> dict[str, Any]:
        return {"stable": lambda: np.argsort(a, kind="stable"), "unstable": lambda: np.argsort(a)}

    def sort_by_key(self, keys: Array, values: Array) -> tuple[Array, Array]:
        order = self.argsorts(keys)["stable"]()
        return self.xp.take_along_axis(keys, order, -1), self.xp.take_along_axis(values, order, -1)

    def interp(self, x: Array, xp: Array, fp: Array) -> Array:
        return self.xp.interp(x, xp, fp)

    def gather(self, a: Array, indices: Array) -> Array:
        return a.take(indices)

    def scatter(self, out: Array, indices: Array, values: Array) -> Array:
        out[indices] = values
        return out

    def nonzero(self, mask: Array) -> tuple[Array, ...]:
        return mask.nonzero()


class CuPy(NumPy):
    name = "CuPy"

    def __init__(self, seed: int) -> None:
        import cupy

        self.xp, self.random = cupy, cupy.random.RandomState(seed)
        self.wait = cupy.cuda.get_current_stream().synchronize
        self.machine = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()

    def uniform(self, *shape: int) -> Array:
        return self.random.random_sample(shape, np.float32)

    def integers(self, limit: int, count: int) -> Array:
        return self.random.randint(0, limit, count, np.int32)

    def argsorts(self, a: Array) -> dict[str, Any]:
        return {"stable": lambda: self.xp.argsort(a)}


class PyTorch(NumPy):
    name = "PyTorch"

    def __init__(self, seed: int) -> None:
        import torch

        torch.manual_seed(seed)
        self.xp, self.wait = torch, torch.cuda.current_stream().synchronize
        self.machine = torch.cuda.get_device_name()

    def uniform(self, *shape: int) -> Array:
        return self.xp.rand(shape, device="cuda")

    def integers(self, limit: int, count: int) -> Array:
        return self.xp.randint(limit, (count,), dtype=self.xp.int32, device="cuda")

    def put(self, array: Array) -> Array:
        return self.xp.from_numpy(array).cuda()

    def sort(self, a: Array) -> Array:
        return a.sort().values

    def argsorts(self, a: Array) -> dict[str, Any]:
        return {"stable": lambda: a.argsort(stable=True), "unstable": a.argsort}

    def sort_by_key(self, keys: Array, values: Array) -> tuple[Array, Array]:
        keys, order = keys.sort(stable=True)
        return keys, values.gather(-1, order)

    def interp(self, x: Array, xp: Array, fp: Array) -> Array:
        high = self.xp.searchsorted(xp, x, right=True).clamp_(1, len(xp) - 1)
        low = high - 1
        start = xp[low]
        return fp[low].lerp(fp[high], ((x - start) / (xp[high] - start)).clamp_(0, 1))

    def gather(self, a: Array, indices: Array) -> Array:
        return a.index_select(0, indices)

    def nonzero(self, mask: Array) -> tuple[Array, ...]:
        return mask.nonzero(as_tuple=True)
