"""Plots the GPU's sweep of row lengths: plot.py RESULTS.json CHART.svg"""

import json
import re
import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

Case = dict[str, Any]


def sweep(cases: list[Case], call: str) -> dict[int, Case]:
    """The sweep's cases of one call, by rising row length."""
    name = re.compile(rf"{call}: 16777216 in rows of (\d+), uniform uint32")
    found = {int(m[1]): case for case in cases if (m := name.fullmatch(case["name"]))}
    return dict(sorted(found.items()))


def draw(axes: Axes, call: str, cases: dict[int, Case]) -> None:
    def line(label: str, seconds: list[float], style: str) -> None:
        rates = [c["items"] / s / 1e9 for c, s in zip(cases.values(), seconds, strict=True)]
        axes.loglog(list(cases), rates, style, label=label)

    line("Copying the same bytes", [c["floor"]["seconds"] for c in cases.values()], "k:")
    line("Lanewise", [c["seconds"] for c in cases.values()], ".-")
    peer = [min(p["seconds"] for p in c["peers"]) for c in cases.values()]
    line("CUB's faster segmented sort", peer, ".-")
    axes.set(title=f"lw::{call}", xlabel="Keys in a row")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)


def main(results_file: str, chart_file: str) -> None:
    results = json.loads(Path(results_file).read_text())
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "lanewise"})
    figure, panels = plt.subplots(1, 2, figsize=(9, 3.8), sharey=True, layout="constrained")
    for axes, call in zip(panels, ["sort", "argsort"], strict=True):
        draw(axes, call, sweep(results["cases"], call))
    panels[0].set_ylabel("Billions of keys a second")
    panels[0].legend(loc="lower left")
    figure.suptitle(f"16.8 million uniform 32-bit keys, {results['machine']}")
    figure.savefig(chart_file, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
