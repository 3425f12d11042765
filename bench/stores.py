#!/usr/bin/env python3
"""Times Parquet on an object store against Polars: MinIO, with 20 ms added to each request.

The orders are in 1,000 files, by shop and region. Every run is a fresh process, the engines take turns, and the
median counts. Answers, and what was written, are checked against each other. Fails if a ratio is over 1.0,
but for that of the single file, which is there to show what the engines do without the latency of many.

Needs Linux, `make build`, micromamba and `pip install polars`.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

from lake import BUILD, HERE, Lake

MOST_TIME = 1.0
SHOPS, REGIONS = 100, 10
STATUSES = ["paid", "new", "shipped", "refunded"]


def polars_job(job: str, source: str, destination: str = "") -> None:
    """Runs in a child, since on Linux a child's peak memory starts at that of its parent."""
    import polars as pl

    names = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_REGION", "AWS_ENDPOINT_URL", "AWS_ALLOW_HTTP"]
    store = {"storage_options": {name.lower(): os.environ[name] for name in names}, "credential_provider": None}
    start, rows = time.perf_counter(), []

    if job == "make":
        number = pl.col("id")
        below = lambda limit, seed: (number.hash(seed) % limit).cast(pl.Int64)
        orders = pl.select(id=pl.int_range(int(destination))).with_columns(
            shop="s" + below(SHOPS, 1).cast(pl.String).str.zfill(3),
            region=pl.format("r{}", below(REGIONS, 2)),
            customer=pl.format("customer-{}@example.com", below(100_000, 3)),
            status=below(len(STATUSES), 4).replace_strict(dict(enumerate(STATUSES))),
            quantity=below(9, 5) + 1,
            cents=below(50_000, 6),
        )
        orders.write_parquet(source, compression="snappy")
        orders.lazy().sink_parquet("s3://lake/whole.parquet", compression="snappy", **store)
        parts = pl.PartitionBy("s3://lake/orders/", key=["shop", "region"], include_key=False)
        orders.lazy().sink_parquet(parts, compression="snappy", **store)
    elif job == "write":
        parts = pl.PartitionBy(f"{destination}/", key="shop", include_key=False)
        pl.scan_parquet(source).sink_parquet(parts, compression="snappy", **store)
    else:
        frame = pl.scan_parquet(source, hive_partitioning=source.endswith(("/", "*.parquet")), **store)
        totals = [pl.len(), pl.sum("cents")]
        if job == "pruned":
            frame = frame.filter(pl.col("shop") == "s042", pl.col("quantity") > 2)
        else:
            totals += [pl.sum("quantity"), pl.max("id"), pl.max("customer")]
        rows = frame.group_by("shop" if job == "check" else "status").agg(totals).collect().rows()

    print(json.dumps({"seconds": time.perf_counter() - start, "rows": rows}))


def run(command: list, environment: dict[str, str]) -> dict:
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as child:
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0 or not printed.startswith("{"):
        sys.exit(f"{command} failed:\n{printed}")
    return json.loads(printed) | {"mib": usage.ru_maxrss / 1024}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=3_000_000, help="default 3,000,000")
    parser.add_argument("--runs", type=int, default=3, help="on each engine (default 3)")
    arguments = parser.parse_args()
    polars = [sys.executable, __file__, "polars"]
    flow = ["php", "-d", f"extension={BUILD / 'flow_php.so'}", "-d", "memory_limit=-1", HERE / "stores.php"]
    missed = []

    with Lake() as lake, tempfile.TemporaryDirectory() as scratch:
        local = f"{scratch}/orders.parquet"
        run([*polars, "make", local, str(arguments.rows)], lake.direct)
        workloads = {
            "Pruned query, a folder": ("pruned", "s3://lake/orders/"),
            "Pruned query, a pattern": ("pruned", "s3://lake/orders/shop=*/region=*/*.parquet"),
            "Full scan, 1,000 files": ("scan", "s3://lake/orders/"),
            "Full scan, one file": ("scan", "s3://lake/whole.parquet"),
            "Partitioned write, 100 files": ("write", local),
        }
        print(f"{arguments.rows:,} rows, median of {arguments.runs}. Pairs are Flow / Polars.\n")
        print("| Workload | Seconds | Ratio | Requests | MiB fetched | Peak MiB | Proxy's processor seconds |")
        print("|-|-|-|-|-|-|-|")

        for name, (job, source) in workloads.items():
            samples: list[list[dict]] = [[], []]
            for turn in range(arguments.runs):
                for engine, command in enumerate([flow, polars]):
                    destination, before = f"s3://lake/out-{engine}-{turn}", lake.proxy_seconds()
                    sample = run([*command, job, source, destination], lake.environment)
                    requests, size = lake.traffic()
                    sample |= {"requests": requests, "fetched": size / 2**20, "proxy": lake.proxy_seconds() - before}
                    if job == "write":
                        sample["rows"] = run([*polars, "check", f"{destination}/"], lake.direct)["rows"]
                    samples[engine].append(sample)

            answers = [sorted(sample["rows"]) for engine in samples for sample in engine]
            if not answers[0] or any(answer != answers[0] for answer in answers):
                sys.exit(f"{name}: the answers differ.\n{answers}")

            def medians(figure: str) -> list[float]:
                return [statistics.median(sample[figure] for sample in engine) for engine in samples]

            def pair(figure: str, digits: int) -> str:
                return " / ".join(f"{value:,.{digits}f}" for value in medians(figure))

            ratio = medians("seconds")[0] / medians("seconds")[1]
            cells = [pair("seconds", 3), f"{ratio:.2f}", pair("requests", 0), pair("fetched", 1), pair("mib", 0)]
            print(f"| {name} | {' | '.join(cells)} | {pair('proxy', 2)} |", flush=True)
            if ratio > MOST_TIME and not source.endswith("whole.parquet"):
                missed.append(f"{name} takes more than {MOST_TIME} of the time of Polars.")

    sys.exit("\n".join(missed) or None)


if __name__ == "__main__":
    polars_job(*sys.argv[2:]) if sys.argv[1:2] == ["polars"] else main()
