#!/usr/bin/env python3
"""Times reading JSON lines against Polars, and checks that the memory of the file sources is flat.

Every job filters generated orders and aggregates them by country, and its answer is checked against
that of Polars. A time is the best of several runs; it covers inference but not starting the process.
Memory is the peak of the whole process, at N and at 10 N rows. Fails if a target is missed.

Needs Linux, `make build`, `composer install` and `pip install polars`.
"""

import argparse
import gzip
import json
import math
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

HERE = Path(__file__).resolve().parent
COUNTRIES = ["PL", "DE", "FR", "US", "GB", "ES", "IT", "NL", "SE", "JP", "BR", "IN"]
STATUSES = ["paid", "paid", "new", "shipped", "refunded"]
SOURCES = {"JSON lines": "jsonl", "JSON array": "json", "Floe": "floe", "JSON lines, gzip": "jsonl.gz"}
MOST_TIME = 1.25
MOST_GROWTH = 1.25


def orders(count):
    number = pl.col("id")

    def below(limit, seed):
        return (number.hash(seed) % limit).cast(pl.Int64)

    def one_of(values, seed):
        return below(len(values), seed).replace_strict(dict(enumerate(values)))

    return pl.select(id=pl.int_range(count)).with_columns(
        customer=pl.format("customer-{}@example.com", below(100_000, 1)),
        country=one_of(COUNTRIES, 2),
        status=one_of(STATUSES, 3),
        quantity=below(9, 4) + 1,
        price=(below(50_000, 5) / 100).round(2),
        gift=below(10, 6) == 0,
        placed_at=pl.from_epoch(1_700_000_000 + number * 7).dt.strftime("%Y-%m-%dT%H:%M:%SZ"),
        note=pl.when(below(8, 7) == 0).then(pl.lit('Leave it at the "back" door')),
    )


def run_flow(extension, *arguments):
    command = ["php", "-d", f"extension={extension}", "-d", "memory_limit=128M", HERE / "sources.php", *arguments]
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode != 0 or not process.stdout.startswith("{"):
        sys.exit(f"{arguments} failed:\n{process.stdout}{process.stderr}")
    return json.loads(process.stdout)


def run_polars(path):
    start = time.perf_counter()
    rows = (
        pl.scan_ndjson(path)
        .filter((pl.col("status") == "paid") & (pl.col("quantity") > 2))
        .group_by("country")
        .agg(pl.len(), pl.sum("quantity"), pl.sum("price"))
        .collect()
        .rows()
    )
    return {"rows": rows, "seconds": time.perf_counter() - start}


def checked(flow, reference):
    ours, theirs = sorted(map(tuple, flow["rows"])), sorted(reference["rows"])
    if len(ours) != len(theirs) or not all(
        left[:3] == right[:3] and math.isclose(left[3], right[3], rel_tol=1e-9) for left, right in zip(ours, theirs)
    ):
        sys.exit(f"The answers differ.\nFlow:   {ours}\nPolars: {theirs}")
    return flow


def time_ratio(directory, count, runs, extension):
    path = directory / "timed.jsonl"
    orders(count).write_ndjson(path)
    pairs = [(run_flow(extension, "query", path), run_polars(path)) for _ in range(runs)]
    flow = min(checked(ours, theirs)["seconds"] for ours, theirs in pairs)
    polars = min(theirs["seconds"] for _, theirs in pairs)
    path.unlink()
    print(f"JSON lines, {count:,} rows: Flow {flow:.3f}s, Polars {polars:.3f}s, ratio {flow / polars:.2f}", flush=True)
    return flow / polars


def peaks(directory, count, extension):
    """Returns the peak memory in MiB by source."""
    path = {suffix: directory / f"{count}.{suffix}" for suffix in SOURCES.values()}
    frame = orders(count)
    frame.write_ndjson(path["jsonl"])
    frame.write_json(path["json"])
    with open(path["jsonl"], "rb") as plain, gzip.open(path["jsonl.gz"], "wb", compresslevel=1) as packed:
        shutil.copyfileobj(plain, packed)
    run_flow(extension, "convert", path["jsonl"], path["floe"])
    reference = run_polars(path["jsonl"])
    return {
        name: checked(run_flow(extension, "query", path[suffix]), reference)["mib"] for name, suffix in SOURCES.items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=3_000_000, help="for the time (default 3,000,000)")
    parser.add_argument("--memory-rows", type=int, default=300_000, help="N (default 300,000)")
    parser.add_argument("--runs", type=int, default=3, help="on each engine (default 3)")
    parser.add_argument("--extension", type=Path, default=HERE.parent / "build" / "flow_php.so")
    arguments = parser.parse_args()
    extension, count = arguments.extension.resolve(), arguments.memory_rows

    with tempfile.TemporaryDirectory() as scratch:
        ratio = time_ratio(Path(scratch), arguments.rows, arguments.runs, extension)
        small, large = (peaks(Path(scratch), rows, extension) for rows in (count, 10 * count))

    missed = [f"JSON lines takes more than {MOST_TIME} times as long as in Polars."] if ratio > MOST_TIME else []
    print(f"\n{'peak MiB':18}{count:>12,}{10 * count:>12,}   ratio")
    for name in SOURCES:
        growth = large[name] / small[name]
        print(f"{name:18}{small[name]:12.1f}{large[name]:12.1f}{growth:8.2f}")
        if growth > MOST_GROWTH:
            missed.append(f"{name} takes more than {MOST_GROWTH} times the memory at ten times the rows.")
    sys.exit("\n".join(missed) or None)


if __name__ == "__main__":
    main()
