#!/usr/bin/env python3
"""Runs src/benchmarks: each part that is written by hand beside the library that it stands in for.

Times are the median processor time of one thread. The two sides take turns in one process, and must agree.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--rows", type=int, default=1_000_000)
    arguments = parser.parse_args()

    # Cargo would look for make's job slots, which it is not given.
    settings = {"BENCH_ROWS": str(arguments.rows), "BENCH_RUNS": str(arguments.runs), "MAKEFLAGS": "", "MFLAGS": ""}
    command = ["cargo", "test", "--release", "--locked", "beside_libraries", "--", "--ignored", "--nocapture"]
    root = Path(__file__).resolve().parent.parent
    process = subprocess.run(command, cwd=root, env=os.environ | settings, stdout=subprocess.PIPE, text=True)
    table = [line for line in process.stdout.splitlines() if line.startswith("|")]
    print("\n".join(table))
    sys.exit(process.returncode or not table)


if __name__ == "__main__":
    main()
