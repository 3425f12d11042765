#!/usr/bin/env python3
"""Times a merge into a Delta table on MinIO, with 20 ms added to each request, against Python's deltalake.

deltalake writes the table, in ten files. The new rows are a hundredth as many: half replace rows, and half are added.
Each run is a fresh process on the same version, and the median counts. A time leaves out starting the process; memory
is the peak of the whole process. deltalake then reads each result, and the two must agree. Fails if a target is missed.

Needs Linux, `make build` and `pip install deltalake pyarrow polars`.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.fs
import pyarrow.parquet as pq
from deltalake import DeltaTable, QueryBuilder, write_deltalake

from lake import KEY, SECRET, Lake

HERE = Path(__file__).resolve().parent
TABLE = "s3://lake/orders"
FILES = 10
BUDGET_MIB = 256
# PHP, the extension's code and the allocator's slack are outside the budget.
BASE_MIB = 64


def orders(ids, edition):
    import polars as pl

    def below(limit, seed):
        return (pl.col("id").hash(seed + 10 * edition) % limit).cast(pl.Int64)

    frame = pl.select(id=pl.int_range(ids.start, ids.stop, ids.step)).with_columns(
        customer=pl.format("customer-{}@example.com", below(100_000, 1)),
        status=below(4, 2).replace_strict(dict(enumerate(["paid", "new", "shipped", "refunded"]))),
        quantity=below(9, 3) + 1,
        price=below(50_000, 4) / 100,
        placed_at=pl.from_epoch(1_700_000_000 + pl.col("id") * 7).dt.replace_time_zone("UTC"),
    )
    return frame.to_arrow(compat_level=pl.CompatLevel.oldest())


def merge_with_deltalake(changes):
    start = time.perf_counter()
    merge = DeltaTable(TABLE).merge(pq.read_table(changes), "t.id = s.id", source_alias="s", target_alias="t")
    merge.when_matched_update_all().when_not_matched_insert_all().execute()
    seconds = time.perf_counter() - start
    peak = re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())
    print(json.dumps({"seconds": seconds, "mib": int(peak[1]) / 1024}))


def fingerprint():
    sums = "count(*), sum(id), sum(id % 997 * quantity), sum(CAST(round(price * 100) AS BIGINT)), sum(length(customer) * length(status)), max(placed_at)"
    return pa.table(QueryBuilder().register("t", DeltaTable(TABLE)).execute(f"SELECT {sums} FROM t").read_all()).to_pylist()


def measure(lake, commands, runs):
    """By engine, its runs. The table is put back after each."""
    endpoint = lake.direct_options["AWS_ENDPOINT_URL"]
    store = pyarrow.fs.S3FileSystem(access_key=KEY, secret_key=SECRET, region="us-east-1", endpoint_override=endpoint)

    def files():
        found = store.get_file_info(pyarrow.fs.FileSelector(TABLE.removeprefix("s3://"), recursive=True))
        return {file.path for file in found if file.is_file}

    before, results, answers = files(), {engine: [] for engine in commands}, {}
    for _ in range(runs):
        for engine, command in commands.items():
            lake.traffic()
            process = subprocess.run(command, capture_output=True, text=True, env=lake.environment | {"FLOW_MAX_MEMORY": f"{BUDGET_MIB}MiB"})
            if process.returncode != 0 or not process.stdout.startswith("{"):
                sys.exit(f"{engine} failed:\n{process.stdout}{process.stderr}")
            results[engine].append(json.loads(process.stdout) | {"requests": lake.requests()})
            if engine not in answers:
                answers[engine] = fingerprint()
            for path in files() - before:
                store.delete_file(path)
    if answers["Flow"] != answers["deltalake"] or answers["Flow"] == fingerprint():
        sys.exit(f"The tables differ, or have not changed: {answers}")
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--peer", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.peer:
        return merge_with_deltalake(arguments.peer)

    per_file = max(200, arguments.rows // FILES)
    rows, passed = per_file * FILES, True
    shapes = {"keys in every file": range(0, rows, 200), "recent keys": range(rows - rows // 200, rows)}
    with tempfile.TemporaryDirectory() as scratch, Lake() as lake:
        os.environ.clear()
        os.environ.update(lake.direct)
        for first in range(0, rows, per_file):
            write_deltalake(TABLE, orders(range(first, first + per_file), 0), mode="append")

        changes, extension = f"{scratch}/changes.parquet", HERE.parent / "build" / "flow_php.so"
        commands = {
            "Flow": ["php", "-d", f"extension={extension}", "-d", "memory_limit=128M", HERE / "delta.php", TABLE, changes],
            "deltalake": [sys.executable, __file__, f"--peer={changes}"],
        }
        print(f"A merge into {rows:,} rows, with a budget of {BUDGET_MIB} MiB; the median of {arguments.runs}.\n")
        print("| New rows | Flow | deltalake | Ratio | Requests | deltalake's | Peak MiB | deltalake's |\n|-|-|-|-|-|-|-|-|")
        for shape, replaced in shapes.items():
            pq.write_table(pa.concat_tables([orders(replaced, 1), orders(range(rows, rows + len(replaced)), 1)]), changes)
            results = measure(lake, commands, arguments.runs).values()
            ours, theirs = (statistics.median(run["seconds"] for run in runs) for runs in results)
            requests = [max(run["requests"] for run in runs) for runs in results]
            peaks = [max(run["mib"] for run in runs) for runs in results]
            passed &= ours <= theirs and peaks[0] <= BUDGET_MIB + BASE_MIB
            print(
                f"| {2 * len(replaced):,}, {shape} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f} "
                f"| {requests[0]} | {requests[1]} | {peaks[0]:.0f} | {peaks[1]:.0f} |",
                flush=True,
            )
    if not passed:
        sys.exit("A merge took longer than deltalake's, or went over its budget.")


if __name__ == "__main__":
    main()
