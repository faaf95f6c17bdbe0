"""What applies to every call of the process."""

from . import _core


def set_num_threads(n: int) -> None:
    """Sets the most threads that a call on the CPU uses. Small inputs stay on the calling one.

    >>> before = lw.get_num_threads()
    >>> lw.set_num_threads(3)
    >>> lw.get_num_threads()
    3
    >>> lw.set_num_threads(before)
    """
    _core.set_num_threads(n)


def get_num_threads() -> int:
    """What `set_num_threads` has set, or else OpenMP's default, which `OMP_NUM_THREADS` sets."""
    return _core.get_num_threads()


def release_scratch() -> None:
    """Returns to the system the unused GPU memory that Lanewise has kept from calls on JAX arrays."""
    _core.release_scratch()
