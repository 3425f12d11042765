#!/usr/bin/env python3
"""Times writing a sheet of ten columns against XlsxWriter, and reading it against Polars with fastexcel.

Flow writes from a Parquet file, and XlsxWriter from rows that it already holds. Both must give the same cells. Both
readers then take XlsxWriter's workbook, which has shared strings as Excel's do, and must agree on a summary of every
column. A time is the median of the runs, and memory the peak of the whole process. Fails if a target is missed.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time

from measure import BUILD, HERE, MAXRSS_PER_MIB

MOST_TIME = {"write": 0.25, "read": 1.0}
MOST_MB = 150


def make_input(folder, rows):
    import polars as pl

    def below(limit, seed):
        return (pl.col("id").hash(seed) % limit).cast(pl.Int64)

    pl.select(id=pl.int_range(int(rows))).with_columns(
        sku=pl.format("SKU-{}", "id"),
        customer=pl.format("customer-{}@example.com", below(100_000, 1)),
        country=below(4, 2).replace_strict(dict(enumerate(["PL", "DE", "FR", "US"]))),
        quantity=below(9, 3) + 1,
        price=(below(50_000, 4) / 100).round(2),
        weight=below(1_000_000, 5) / 1024,
        gift=below(10, 6) == 0,
        due=(19_000 + below(1000, 7)).cast(pl.Date),
        placed_at=pl.from_epoch(1_700_000_000 + pl.col("id") * 7).dt.replace_time_zone("UTC"),
    ).write_parquet(f"{folder}/orders.parquet", row_group_size=50_000)


def peer_write(folder):
    import polars as pl
    import xlsxwriter

    frame = pl.read_parquet(f"{folder}/orders.parquet").with_columns(pl.col("placed_at").dt.replace_time_zone(None))
    rows = frame.rows()
    start = time.perf_counter()
    with xlsxwriter.Workbook(f"{folder}/peer.xlsx") as book:
        sheet = book.add_worksheet()
        day, moment = (book.add_format({"num_format": shown}) for shown in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))
        sheet.write_row(0, 0, frame.columns)
        for number, row in enumerate(rows, 1):
            sheet.write_row(number, 0, row[:8])
            sheet.write_datetime(number, 8, row[8], day)
            sheet.write_datetime(number, 9, row[9], moment)
    return {"seconds": time.perf_counter() - start}


def peer_read(folder):
    import fastexcel  # noqa: F401 -- loaded before the clock starts
    import polars as pl

    start = time.perf_counter()
    summary = pl.read_excel(f"{folder}/peer.xlsx", engine="calamine").group_by("country", "gift").agg(
        pl.sum("id", "quantity", "price", "weight"), pl.max("sku", "customer", "due", "placed_at")
    )
    seconds = time.perf_counter() - start
    summary = summary.with_columns(pl.col("due").cast(pl.Datetime).dt.epoch("s"), pl.col("placed_at").dt.epoch("s"))
    return {"seconds": seconds, "rows": summary.rows()}


def same_cells(folder):
    import polars as pl
    from polars.testing import assert_frame_equal

    assert_frame_equal(*(pl.read_excel(f"{folder}/{name}.xlsx") for name in ("flow", "peer")))


JOBS = {job.__name__: job for job in (make_input, peer_write, peer_read, same_cells)}


def child(command):
    """A child's peak memory starts at that of its parent, so all work on data is done in children."""
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0 or not printed.startswith("{"):
        sys.exit(f"{command} failed:\n{printed}")
    return json.loads(printed) | {"mib": usage.ru_maxrss / MAXRSS_PER_MIB}


def job(name, *arguments):
    return child([sys.executable, __file__, name, *arguments])


def agree(ours, theirs):
    cells = [pair for rows in zip(sorted(ours), sorted(theirs), strict=True) for pair in zip(*rows, strict=True)]
    return all(math.isclose(a, b, rel_tol=1e-9) if isinstance(a, float) else a == b for a, b in cells)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=500_000, help="default 500,000")
    parser.add_argument("--runs", type=int, default=3, help="on each engine (default 3)")
    arguments = parser.parse_args()
    flow = ["php", "-d", f"extension={BUILD / 'flow_php.so'}", "-d", "memory_limit=128M", HERE / "excel.php"]
    missed = []

    print(f"| {arguments.rows:,} rows | Flow | Peer | Time ratio |\n|-|-|-|-|")
    with tempfile.TemporaryDirectory() as folder:
        job("make_input", folder, arguments.rows)
        for work, peer in (("write", "XlsxWriter"), ("read", "Polars")):
            sides = list(zip(*[(child([*flow, work, folder]), job(f"peer_{work}", folder)) for _ in range(arguments.runs)]))
            if work == "write":
                job("same_cells", folder)
            elif not agree(sides[0][0]["rows"], sides[1][0]["rows"]):
                sys.exit(f"The answers differ.\nFlow:   {sides[0][0]['rows']}\nPolars: {sides[1][0]['rows']}")
            ours, theirs = (statistics.median(run["seconds"] for run in side) for side in sides)
            our_mib, their_mib = (max(run["mib"] for run in side) for side in sides)
            print(f"| {work} | {ours:.2f} s, {our_mib:.0f} MiB | {peer}: {theirs:.2f} s, {their_mib:.0f} MiB | {ours / theirs:.2f} |")
            if ours / theirs > MOST_TIME[work]:
                missed.append(f"To {work} takes more than {MOST_TIME[work]} times as long as in {peer}.")
            if our_mib * 2**20 > MOST_MB * 1e6:
                missed.append(f"To {work} takes more than {MOST_MB} MB.")
    sys.exit("\n".join(missed) or None)


if __name__ == "__main__":
    if sys.argv[1:2] and sys.argv[1] in JOBS:
        print(json.dumps(JOBS[sys.argv[1]](*sys.argv[2:]) or {}))
    else:
        main()
