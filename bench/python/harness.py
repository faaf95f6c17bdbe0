"""Times a case beside its peers, and reports as bench_cpu and bench_gpu do."""

import json
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Work = Callable[[], Any]

# Timings repeat to within this, so a case this near its goal has met it.
GOAL_TOLERANCE = 0.95


@dataclass
class Case:
    name: str
    items: int
    ours: Work
    peers: dict[str, Work]  # the first one's result is compared with ours
    times_peer: float = 1  # the goal, against every peer
    times_polars: float = 1  # but this one
    cpp_case: str = ""  # the same work among the results of the C++ benchmark
    is_checked: bool = False  # then 15% more time than that is allowed, and else 5%
    rtol: float = 0


def seconds_of(works: list[Work], wait: Work) -> list[float]:
    """For each, the median of seven rounds after a warm-up, or the better of two if it is slow.

    A round repeats a call for two milliseconds and then waits, as a program's loop would. So a small
    call on a GPU costs the longer of its time on the host and on the device. The works take turns,
    so that a drift in the machine's speed meets them all.
    """

    def round_of(work: Work, calls: int) -> float:
        wait()
        start = time.perf_counter()
        for _ in range(calls):
            work()
        wait()
        return (time.perf_counter() - start) / calls

    firsts = [min(round_of(work, 1), round_of(work, 1)) for work in works]
    rounds = [
        [
            once if once > 0.05 else round_of(work, int(2e-3 / once) + 1)
            for work, once in zip(works, firsts, strict=True)
        ]
        for _ in range(7)
    ]
    return [statistics.median(each) for each in zip(*rounds, strict=True)]


def agrees(case: Case, same: Callable[[Any, Any, float], bool]) -> bool:
    ours, theirs = case.ours(), next(iter(case.peers.values()))()
    if isinstance(ours, tuple):
        return all(same(*both, case.rtol) for both in zip(ours, theirs, strict=True))
    return same(ours, theirs, case.rtol)


def goal_against(peer: dict[str, Any], case: Case) -> dict[str, Any]:
    times = case.times_polars if peer["name"] == "Polars" else case.times_peer
    return {"name": f"{times:g} x {peer['name']}", "seconds": peer["seconds"] / times}


def measure(case: Case, library: Any, cpp_seconds: dict[str, float]) -> dict[str, Any]:
    ours, *theirs = seconds_of([case.ours, *case.peers.values()], library.wait)
    peers = [{"name": name, "seconds": each} for name, each in zip(case.peers, theirs, strict=True)]
    fastest = min(peers, key=lambda peer: peer["seconds"])
    goal = min((goal_against(peer, case) for peer in peers), key=lambda each: each["seconds"])
    is_met = goal["seconds"] / ours >= GOAL_TOLERANCE
    result = {"name": f"{library.name}: {case.name}", "items": case.items, "seconds": ours}
    result |= {"peers": peers, "ratio": fastest["seconds"] / ours, "goal": goal}
    if case.cpp_case in cpp_seconds:
        result["floor"] = {"name": "C++ " + case.cpp_case, "seconds": cpp_seconds[case.cpp_case]}
        is_met &= ours <= cpp_seconds[case.cpp_case] * (1.15 if case.is_checked else 1.05)
    verdict = "met" if is_met else "missed"
    return result | {"verdict": verdict if agrees(case, library.same) else "WRONG"}


def line_of(result: dict[str, Any]) -> str:
    others = [*result["peers"], *([result["floor"]] if "floor" in result else [])]
    times = " | ".join(
        f"{each['name'].split(':')[0]} {each['seconds'] * 1e6:.1f}" for each in others
    )
    return (
        f"{result['name']:66} {result['seconds'] * 1e6:10.1f} us {result['ratio']:7.2f}  "
        f"{result['verdict']:6} ({result['goal']['name']}) | {times}"
    )


def report(results: list[dict[str, Any]], machine: str, seed: int, path: Path | None) -> None:
    results.sort(
        key=lambda each: (each["verdict"] != "WRONG", each["goal"]["seconds"] / each["seconds"])
    )
    print(f"{machine}. Worst case first.", *map(line_of, results), sep="\n")
    if path is None:
        return
    rounded = json.loads(json.dumps(results), parse_float=lambda text: float(f"{float(text):.4g}"))
    cases = ",\n".join(map(json.dumps, rounded))
    path.write_text(
        f'{{"machine": {json.dumps(machine)}, "seed": {seed}, "cases": [\n{cases}\n]}}\n'
    )
