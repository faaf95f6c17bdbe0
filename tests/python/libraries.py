"""One test body runs on every library's arrays, on every device that is there."""

import numpy as np
import pytest

import lanewise as lw


class Library:
    """Has Lanewise's functions, which here take and return NumPy arrays but run on this library's."""

    is_mutable = True
    has_negative_strides = True

    def __init__(self, device):
        self.device = device

    def __getattr__(self, name):
        function = getattr(lw, name)

        def moved(value):
            return self.put(value) if isinstance(value, np.ndarray) else value

        def call(*arguments, **options):
            result = function(*map(moved, arguments), **{k: moved(v) for k, v in options.items()})
            if isinstance(result, lw.SortedIndex):
                return result
            return tuple(map(self.get, result)) if isinstance(result, tuple) else self.get(result)

        return call


class NumPy(Library):
    def put(self, array):
        return array.copy()

    def get(self, array):
        assert isinstance(array, (np.ndarray, np.generic))
        return np.asarray(array)


class PyTorch(Library):
    has_negative_strides = False

    def __init__(self, device):
        super().__init__(device)
        self.torch = pytest.importorskip("torch")
        if device == "cuda" and not self.torch.cuda.is_available():
            pytest.skip("PyTorch sees no GPU")

    def put(self, array):
        return self.torch.from_numpy(array.copy()).to(self.device)

    def get(self, array):
        assert isinstance(array, self.torch.Tensor) and array.device.type == self.device
        return array.cpu().numpy()


class CuPy(Library):
    def __init__(self, device):
        super().__init__(device)
        self.cupy = pytest.importorskip("cupy")
        if not self.cupy.is_available():
            pytest.skip("CuPy sees no GPU")

    def put(self, array):
        return self.cupy.asarray(array.copy())

    def get(self, array):
        assert isinstance(array, self.cupy.ndarray)
        return array.get()


class Jax(Library):
    is_mutable = False

    def __init__(self, device):
        super().__init__(device)
        self.jax = pytest.importorskip("jax")
        try:
            self.place = self.jax.devices(device)[0]
        except RuntimeError:
            pytest.skip("JAX sees no GPU")

    def put(self, array):
        with self.jax.enable_x64(True):
            return self.jax.device_put(array.copy(), self.place)

    def get(self, array):
        assert isinstance(array, self.jax.Array) and array.devices() == {self.place}
        return np.asarray(array)


def library(name):
    """The library of a name such as `torch-cuda`. Skips the test if that is not to be had."""
    kind, device = name.split("-")
    if device == "cuda" and not lw.has_cuda:
        pytest.skip("Lanewise was built without CUDA")
    return {"numpy": NumPy, "torch": PyTorch, "cupy": CuPy, "jax": Jax}[kind](device)
