"""A small case of every call, for the tests that hold for all of them."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np


class Call(NamedTuple):
    name: str
    arguments: tuple
    options: Mapping = MappingProxyType({})
    takes_out: bool = True
    can_be_captured: bool = True


def calls(seed=0):
    random = np.random.default_rng(seed)
    table, values = np.sort(random.random(40, np.float32)), random.random(40, np.float32)
    rows, small = random.random((6, 10)), random.integers(0, 4, 40)
    offsets, mask = np.sort(random.integers(0, 41, 5)), random.random(40) < 0.5
    return [
        Call("searchsorted", (table, rows)),
        Call("searchsorted", (np.sort(rows), values), {"table_ids": small}),
        Call("asof", (table, values), {"direction": "nearest"}),
        Call("asof", (table, values), {"table_groups": small, "query_groups": small[::-1].copy()}),
        Call("interp", (rows, table, values)),
        Call("sort", (rows, 0)),
        Call("sort", (small.astype(np.int8),), {"offsets": offsets}),
        Call("argsort", (rows,)),
        Call("sort_by_key", (small, values), {"offsets": offsets}, takes_out=False),
        Call("stable_partition", (values, mask)),
        Call("select", (values, mask), can_be_captured=False),
        Call("partition_by", (small, 4), takes_out=False),
        Call("gather", (rows, small)),
        Call("outer", (small, values, "subtract")),
        Call("outer_reduce", (table, values, "abs_diff", "argmin"), {"axis": 0}),
        Call(
            "outer_select", (table, values, "add", "<", 1), takes_out=False, can_be_captured=False
        ),
    ]


def run(lanewise, call, change=lambda array: array, **more):
    """The call's results as a tuple, with each of its arrays passed through `change`."""

    def changed(value):
        return change(value) if isinstance(value, np.ndarray) else value

    options = {name: changed(value) for name, value in call.options.items()}
    result = getattr(lanewise, call.name)(*map(changed, call.arguments), **options, **more)
    return result if isinstance(result, tuple) else (result,)


def name_of(call):
    return "-".join([call.name, *call.options])
