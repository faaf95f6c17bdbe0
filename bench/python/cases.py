"""Every function, small and large, beside what the arrays' own library offers."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from harness import Case

import lanewise as lw


def searches(on: Any, keys: int, count: int) -> Iterator[Case]:
    xp, name = on.xp, f"{count} queries in {keys} float32"
    table, values, queries = on.sort(on.uniform(keys)), on.uniform(keys), on.uniform(count)
    index = lw.SortedIndex(table)
    gain = 10 if on.name == "NumPy" and count > 10**6 else 1
    bounds = {on.name: lambda: xp.searchsorted(table, queries)}
    yield Case(
        f"searchsorted: {name}", count, lambda: lw.searchsorted(table, queries), bounds, gain
    )
    yield Case(
        f"searchsorted: {name}, indexed, int32",
        count,
        lambda: lw.searchsorted(index, queries, index_dtype="int32"),
        bounds,
        gain,
        cpp_case=f"search: {keys} uniform float32, uniform queries" if count == 2**26 else "",
    )
    yield Case(
        f"asof: {name}",
        count,
        lambda: lw.asof(table, queries, check=False),
        {on.name: lambda: xp.searchsorted(table, queries, side="right") - 1},
    )
    yield Case(
        f"interp: {name}",
        count,
        lambda: lw.interp(queries, table, values, check=False),
        {on.name: lambda: on.interp(queries, table, values)},
        rtol=1e-5,
    )


def sorts(on: Any, rows: int, length: int) -> Iterator[Case]:
    keys, values = on.uniform(rows, length), on.uniform(rows, length)
    count, name = rows * length, f"{rows} x {length} float32"
    has_cpu_goals = on.name == "NumPy" and count > 10**6
    yield Case(
        f"sort: {name}",
        count,
        lambda: lw.sort(keys),
        {on.name: lambda: on.sort(keys)},
        {3: 4, 8: 2, 32: 2}.get(length, 1) if has_cpu_goals else 1,
        cpp_case=f"sort: 67108864 in rows of {length}, normal float32" if count >= 2**26 else "",
    )
    gain = 2 if has_cpu_goals else 1
    yield Case(f"argsort: {name}", count, lambda: lw.argsort(keys), on.argsorts(keys), gain)
    yield Case(
        f"sort_by_key: {name}",
        count,
        lambda: lw.sort_by_key(keys, values),
        {on.name: lambda: on.sort_by_key(keys, values)},
    )


def ragged_sort(on: Any, count: int) -> Iterator[Case]:
    lengths = np.random.default_rng(0).integers(0, 65, count // 32)
    offsets = on.put(np.cumsum(np.append(0, lengths)))
    keys = on.uniform(int(lengths.sum()))
    ids = on.put(np.repeat(np.arange(len(lengths), dtype=np.int32), lengths))

    def by_key_then_segment() -> Any:
        order = on.argsorts(keys)["stable"]()
        return keys[order[on.argsorts(ids[order])["stable"]()]]

    yield Case(
        f"sort: about {count} float32 in segments of 0 to 64, checked",
        len(keys),
        lambda: lw.sort(keys, offsets=offsets),
        {on.name + "'s two argsorts": by_key_then_segment},
        cpp_case=f"sort: {count} in ragged 0 to 64, normal float32",
        is_checked=True,
    )


def splits(on: Any, count: int) -> Iterator[Case]:
    a, mask = on.uniform(count), on.uniform(count) < 0.5
    has_cpu_goals = on.name == "NumPy" and count > 10**6
    peers = {on.name: lambda: on.xp.concatenate([a[mask], a[~mask]])}
    if has_cpu_goals:
        import polars as pl

        series, chosen, rest = pl.Series(a), pl.Series(mask), pl.Series(~mask)
        peers["Polars"] = lambda: (series.filter(chosen), series.filter(rest))
    yield Case(
        f"stable_partition: {count} float32",
        count,
        lambda: lw.stable_partition(a, mask)[0],
        peers,
        5 if has_cpu_goals else 1,
    )
    yield Case(
        f"select: {count} float32", count, lambda: lw.select(a, mask), {on.name: lambda: a[mask]}
    )


def moves(on: Any, count: int) -> Iterator[Case]:
    a, buckets = on.uniform(count), on.integers(12, count)
    order, out, theirs = lw.argsort(on.uniform(count)), on.uniform(count), on.uniform(count)
    yield Case(
        f"partition_by: {count} in 12 buckets",
        count,
        lambda: lw.partition_by(buckets, 12, check=False)[0],
        {on.name + "'s argsort": on.argsorts(buckets)["stable"]},
    )
    yield Case(
        f"gather: {count} float32",
        count,
        lambda: lw.gather(a, order, check=False),
        {on.name: lambda: on.gather(a, order)},
    )
    yield Case(
        f"scatter: {count} float32",
        count,
        lambda: lw.scatter(out, order, a, check=False),
        {on.name: lambda: on.scatter(theirs, order, a)},
    )


def products(on: Any, m: int, n: int) -> Iterator[Case]:
    a, b, x, y = on.integers(2**30, m), on.integers(2**30, n), on.uniform(m), on.uniform(n)
    column, name = a[:, None], f"{m} x {n}"
    gain = 5 if on.name == "NumPy" and m * n > 10**6 else 1
    yield Case(
        f"outer: {name} int32",
        m * n,
        lambda: lw.outer(a, b, "bitwise_or"),
        {on.name: lambda: column | b},
        cpp_case=f"outer: {name}, stored",
    )
    yield Case(
        f"outer_reduce: {name} int32, sum",
        m * n,
        lambda: lw.outer_reduce(a, b, "bitwise_or", "sum"),
        {on.name: lambda: (column | b).sum()},
        gain,
    )
    yield Case(
        f"outer_reduce: {name} float32, nearest",
        m * n,
        lambda: lw.outer_reduce(x, y, "abs_diff", "argmin", axis=1),
        {on.name: lambda: abs(x[:, None] - y).argmin(1)},
        gain,
    )
    yield Case(
        f"outer_select: {name} float32, 0.1% pass",
        m * n,
        lambda: lw.outer_select(x, y, "abs_diff", "<", 5e-4),
        {on.name: lambda: on.nonzero(abs(x[:, None] - y) < 5e-4)},
    )


def real_data(on: Any, folder: Path) -> Iterator[Case]:
    energies, barns = np.loadtxt(folder / "cross_sections/U-238-capture.txt", unpack=True).copy()
    wanted = np.exp(np.random.default_rng(0).uniform(*np.log(energies[[0, -1]]), 2**22))
    x, xp, fp = on.put(wanted), on.put(energies), on.put(barns)
    yield Case(
        "interp: U-238 capture",
        len(x),
        lambda: lw.interp(x, xp, fp),
        {on.name: lambda: on.interp(x, xp, fp)},
        5 if on.name == "NumPy" else 1,
        rtol=1e-9,
    )
    yield from ticks(on, dict(np.load(min(folder.glob("ticks/*.npz")))))


def ticks(on: Any, columns: dict[str, Any]) -> Iterator[Case]:
    """The peers are dataframe libraries, on the CPU whatever our device."""
    import pandas as pd

    sides = [{"ms": columns[f"{s}_ms"], "by": columns[f"{s}_sym"]} for s in ("trade", "quote")]
    sides[1]["row"] = np.arange(len(sides[1]["ms"]))
    frames = [pd.DataFrame(side) for side in sides]
    peers = {
        "pandas": lambda: on.put(
            pd.merge_asof(*frames, on="ms", by="by").row.fillna(-1).to_numpy(copy=True)
        )
    }
    if on.name == "NumPy":
        import polars as pl

        left, right = (pl.DataFrame(side).set_sorted("ms") for side in sides)
        peers["Polars"] = lambda: left.join_asof(right, on="ms", by="by", check_sortedness=False)
    trades, quotes = ({name: on.put(column) for name, column in side.items()} for side in sides)
    yield Case(
        "asof: trades and quotes by symbol",
        len(trades["ms"]),
        lambda: lw.asof(
            quotes["ms"], trades["ms"], table_groups=quotes["by"], query_groups=trades["by"]
        ),
        peers,
        times_polars=2,
    )


def all_cases(on: Any, data: Path | None) -> Iterator[Case]:
    is_cpu = on.name == "NumPy"
    large = 2**22 if is_cpu else 2**26
    yield from searches(on, 1000, 1000)
    for keys in (1095, 1121976, 15602810) if is_cpu else (35061, 1121976):
        yield from searches(on, keys, large // 2 if is_cpu else large)
    yield from sorts(on, 1, 1000)
    yield from sorts(on, 100, 10)
    for length in (3, 8, 32, 100, 1000, 2**20) if is_cpu else (32, 1000):
        yield from sorts(on, -(-large // length), length)
    for count in 1000, large:
        yield from ragged_sort(on, count)
        yield from splits(on, count)
        yield from moves(on, count)
    yield from products(on, 31, 33)
    yield from products(on, *((2048, 2047) if is_cpu else (16384, 16381)))
    if data is not None:
        yield from real_data(on, data)
