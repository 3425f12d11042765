#!/usr/bin/env python3
"""Times `flow convert` of a CSV file to Parquet against DuckDB, each as a whole process.

Both write Snappy, and must write the same rows. The engines take turns, and the median time counts. DuckDB runs as a
Python program, so the time that it takes to start is printed too, as is Flow's. Fails if the target is missed.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import BUILD, HERE, MAXRSS_PER_MIB, dataset

MOST_TIME = 0.8

DUCKDB = """
import duckdb, sys
duckdb.read_csv(sys.argv[1]).write_parquet(sys.argv[2], compression="snappy")
"""

COMPARE = """
import duckdb, sys
files = [duckdb.read_parquet(path) for path in sys.argv[1:]]
marks = [file.aggregate("count(*), sum(hash(columns(*)))").fetchall() for file in files]
sys.exit(0 if marks[0] == marks[1] and files[0].columns == files[1].columns else f"The rows differ: {marks}")
"""


def timed(command: list[str | Path]) -> tuple[float, float]:
    """Returns seconds and peak MiB."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"{command} failed with status {child.returncode}")
    return time.perf_counter() - start, usage.ru_maxrss / MAXRSS_PER_MIB


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=2_500_000, help="default 2,500,000, which is about 200 MB")
    parser.add_argument("--runs", type=int, default=3, help="on each engine (default 3)")
    arguments = parser.parse_args()
    source = dataset("orders", arguments.rows) / "orders.csv"
    flow = ["php", "-d", f"extension={BUILD / 'flow_php.so'}", HERE.parent / "bin" / "flow"]
    engines = {
        "Flow": ([*flow, "convert"], [*flow, "--version"]),
        "DuckDB": ([sys.executable, "-c", DUCKDB], [sys.executable, "-c", "import duckdb"]),
    }
    samples: dict[str, list[tuple[float, float, float]]] = {name: [] for name in engines}

    with tempfile.TemporaryDirectory(prefix="flow-native-bench-") as scratch:
        outputs = {name: Path(scratch) / f"{name}.parquet" for name in engines}
        for _ in range(arguments.runs):
            for name, (convert, start) in engines.items():
                outputs[name].unlink(missing_ok=True)
                samples[name].append((*timed([*convert, source, outputs[name]]), timed(start)[0]))
        timed([sys.executable, "-c", COMPARE, *outputs.values()])
        sizes = {name: path.stat().st_size for name, path in outputs.items()}

    print(f"{source.stat().st_size / 1e6:.0f} MB of CSV, median of {arguments.runs}\n")
    print("| | Seconds | Of those, to start | Peak MiB | Written MB |\n|-|-|-|-|-|")
    seconds = {}
    for name, runs in samples.items():
        times, peaks, starts = zip(*runs)
        seconds[name] = statistics.median(times)
        print(f"| {name} | {seconds[name]:.3f} | {statistics.median(starts):.3f} | {max(peaks):.0f} | {sizes[name] / 1e6:.1f} |")

    ratio = seconds["Flow"] / seconds["DuckDB"]
    print(f"\nRatio {ratio:.2f}")
    sys.exit(f"Flow takes more than {MOST_TIME} of DuckDB's time." if ratio > MOST_TIME else None)


if __name__ == "__main__":
    main()
