"""Search in sorted tables, segmented sort, stable partition and Cartesian product.

The calls take NumPy, PyTorch, CuPy and JAX arrays, run on the device where those are, and return
arrays of the same library. `out=` is an array of the result's shape and dtype to write to.
`check=False` leaves out the checks of values, which on a GPU wait for the stream.
"""

from ._core import __version__ as __version__
from ._core import has_cuda
from ._outer import outer, outer_reduce, outer_select
from ._partition import gather, partition_by, scatter, select, stable_partition
from ._search import SortedIndex, asof, interp, searchsorted
from ._settings import get_num_threads, release_scratch, set_num_threads
from ._sort import argsort, sort, sort_by_key

__all__ = [
    "SortedIndex",
    "argsort",
    "asof",
    "gather",
    "get_num_threads",
    "has_cuda",
    "interp",
    "outer",
    "outer_reduce",
    "outer_select",
    "partition_by",
    "release_scratch",
    "scatter",
    "searchsorted",
    "select",
    "set_num_threads",
    "sort",
    "sort_by_key",
    "stable_partition",
]
