#!/usr/bin/env python3
"""Runs each job of limits.php at memory_limit=128M, with and without the extension.

Times are the median CPU seconds of all threads, so a busy machine changes them little. It fails if a job gives a wrong
result, dies, or takes more time or memory than it may.
"""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent

# For the jobs that are allowed any time.
MOST_MEGABYTES = 150


def php(extension, *arguments):
    loading = ["-d", f"extension={extension}"] if extension else []
    command = ["php", *loading, "-d", "memory_limit=128M", HERE / "limits.php", *arguments]
    process = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    return json.loads(process.stdout) if process.returncode == 0 else {"right": False}


def measure(extension, job, allowed, runs):
    """Returns the table's cell, and whether the job passed."""
    outcomes = [php(extension, job) for _ in range(runs)]
    if outcomes[0]["right"] is None:
        return "", True
    if not all(outcome["right"] for outcome in outcomes):
        return "failed", False

    seconds = statistics.median(outcome["seconds"] for outcome in outcomes)
    megabytes = max(outcome["peak"] for outcome in outcomes) / 1e6
    return f"{seconds:.2f} s, {megabytes:.0f} MB", megabytes < MOST_MEGABYTES if allowed is None else seconds < allowed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--rows", type=int, help="ignored: each job has its own size")
    parser.add_argument("--extension", type=Path, default=HERE.parent / "build" / "flow_php.so")
    arguments = parser.parse_args()
    passed = True

    print("| Job | Allowed | Extension | PHP |\n|-|-|-|-|")
    for job, allowed in php(None).items():
        cells = [measure(extension, job, allowed, arguments.runs) for extension in (arguments.extension.resolve(), None)]
        passed &= all(is_within for _, is_within in cells)
        limit = f"{MOST_MEGABYTES} MB" if allowed is None else f"{allowed:g} s"
        print(f"| {job} | {limit} | {' | '.join(cell for cell, _ in cells)} |")

    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
