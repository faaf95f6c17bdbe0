"""Times Lanewise from Python: on one CPU thread beside NumPy, or on a GPU beside PyTorch and CuPy."""

import argparse
import json
import os
import re
import sys
from pathlib import Path

from cases import all_cases
from harness import line_of, measure, report
from peers import CuPy, NumPy, PyTorch

import lanewise as lw


def cpu_name() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else 'CPU'}, one thread"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("--only", default="", help="only the cases whose name matches this pattern")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--data", type=Path, help="the folder of real data")
    parser.add_argument("--cpp", type=Path, help="what bench_gpu wrote on the same kind of card")
    parser.add_argument("--json", type=Path, help="where to write the results")
    options = parser.parse_args()

    os.environ["POLARS_MAX_THREADS"] = "1"
    lw.set_num_threads(1)
    libraries = [
        make(options.seed) for make in ([NumPy] if options.device == "cpu" else [PyTorch, CuPy])
    ]
    machine = cpu_name() if options.device == "cpu" else libraries[0].machine
    cpp = json.loads(options.cpp.read_text()) if options.cpp else {"machine": machine, "cases": []}
    if not cpp["machine"].startswith(machine):
        parser.error(f"{options.cpp} is from {cpp['machine']}, and this is {machine}")
    cpp_seconds = {case["name"]: case["seconds"] for case in cpp["cases"]}

    results = []
    for library in libraries:
        for case in all_cases(library, options.data):
            if re.search(options.only, f"{library.name}: {case.name}"):
                results.append(measure(case, library, cpp_seconds))
                print(line_of(results[-1]), file=sys.stderr)
    report(results, machine, options.seed, options.json)
    return any(result["verdict"] == "WRONG" for result in results)


if __name__ == "__main__":
    sys.exit(main())
