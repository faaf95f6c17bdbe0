import pytest
from hypothesis import HealthCheck, settings
from libraries import library

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
pytest.register_assert_rewrite("oracles")

WITH_STREAMS = ["torch-cuda", "cupy-cuda"]
MUTABLE = ["numpy-cpu", "torch-cpu", *WITH_STREAMS]


@pytest.fixture(scope="session", params=[*MUTABLE, "jax-cpu", "jax-cuda"])
def on(request):
    return library(request.param)


@pytest.fixture(scope="session", params=MUTABLE)
def mutable(request):
    """The libraries that have views, and arrays to write to."""
    return library(request.param)


@pytest.fixture(scope="session", params=WITH_STREAMS)
def gpu(request):
    return library(request.param)
