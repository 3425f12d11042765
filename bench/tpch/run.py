#!/usr/bin/env python3
"""Runs TPC-H queries 1, 3, 6, 12 and 14 on the extension and on DuckDB.

Fails if an answer differs or a step runs in PHP. Each run is a fresh process, the engines take turns, and the median
counts. A time covers planning, reading the Parquet files and fetching the rows, but not starting the process.

Needs `make build`, `composer install` and `pip install tpchgen-cli duckdb`.
"""

import argparse
import json
import math
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date
from decimal import Decimal
from pathlib import Path

import duckdb

HERE = Path(__file__).resolve().parent
TABLES = ["customer", "lineitem", "orders", "part"]

QUERIES = {
    1: """
        SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
               sum(l_extendedprice * (1 - l_discount)),
               sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)),
               avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
        FROM lineitem
        WHERE l_shipdate <= DATE '1998-09-02'
        GROUP BY l_returnflag, l_linestatus
        ORDER BY l_returnflag, l_linestatus""",
    3: """
        SELECT l_orderkey, sum(l_extendedprice * (1 - l_discount)) AS revenue, o_orderdate, o_shippriority
        FROM lineitem JOIN orders ON l_orderkey = o_orderkey JOIN customer ON o_custkey = c_custkey
        WHERE c_mktsegment = 'BUILDING' AND o_orderdate < DATE '1995-03-15' AND l_shipdate > DATE '1995-03-15'
        GROUP BY l_orderkey, o_orderdate, o_shippriority
        ORDER BY revenue DESC, o_orderdate
        LIMIT 10""",
    6: """
        SELECT sum(l_extendedprice * l_discount)
        FROM lineitem
        WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
          AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24""",
    12: """
        SELECT l_shipmode,
               sum(CASE WHEN o_orderpriority IN ('1-URGENT', '2-HIGH') THEN 1 ELSE 0 END),
               sum(CASE WHEN o_orderpriority IN ('1-URGENT', '2-HIGH') THEN 0 ELSE 1 END)
        FROM orders JOIN lineitem ON o_orderkey = l_orderkey
        WHERE l_shipmode IN ('MAIL', 'SHIP') AND l_commitdate < l_receiptdate AND l_shipdate < l_commitdate
          AND l_receiptdate >= DATE '1994-01-01' AND l_receiptdate < DATE '1995-01-01'
        GROUP BY l_shipmode
        ORDER BY l_shipmode""",
    14: """
        SELECT 100 * sum(CASE WHEN p_type LIKE 'PROMO%' THEN l_extendedprice * (1 - l_discount) ELSE 0 END)
               / sum(l_extendedprice * (1 - l_discount))
        FROM lineitem JOIN part ON l_partkey = p_partkey
        WHERE l_shipdate >= DATE '1995-09-01' AND l_shipdate < DATE '1995-10-01'""",
}


def generate(scale):
    """Returns the directory of the tables, which is kept for later runs."""
    directory = Path(tempfile.gettempdir()) / f"flow-tpch-{scale:g}"
    if not directory.exists():
        # Renamed when complete, so that an interrupted run leaves nothing that passes for the data.
        with tempfile.TemporaryDirectory() as scratch:
            tables = Path(scratch) / "tables"
            options = [f"--scale-factor={scale}", f"--tables={','.join(TABLES)}", f"--output-dir={tables}"]
            subprocess.run(["tpchgen-cli", "parquet", *options], check=True)
            tables.rename(directory)
    return directory


def run_flow(directory, number, extension):
    command = ["php", "-d", f"extension={extension}", HERE / "query.php", directory, str(number)]
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode != 0 or not process.stdout.startswith("{"):
        sys.exit(f"Query {number} failed:\n{process.stdout}{process.stderr}")
    return json.loads(process.stdout)


def query_duckdb(directory, number):
    tables = ", ".join(f"{table} AS NOT MATERIALIZED (FROM '{directory}/{table}.parquet')" for table in TABLES)
    with duckdb.connect() as connection:
        start = time.perf_counter()
        rows = connection.execute(f"WITH {tables} {QUERIES[number]}").fetchall()
        return {"rows": rows, "seconds": time.perf_counter() - start}


def run_duckdb(directory, number):
    with multiprocessing.get_context("spawn").Pool(1) as process:
        return process.apply(query_duckdb, (directory, number))


def same_value(ours, theirs):
    if isinstance(theirs, Decimal):
        return isinstance(ours, str) and Decimal(ours) == theirs
    if isinstance(theirs, float):
        return isinstance(ours, float) and math.isclose(ours, theirs, rel_tol=1e-9)
    return ours == (theirs.isoformat() if isinstance(theirs, date) else theirs)


def same_rows(ours, theirs):
    return len(ours) == len(theirs) and all(
        len(left) == len(right) and all(map(same_value, left, right)) for left, right in zip(ours, theirs)
    )


def problems(flow, reference):
    if not same_rows(flow["rows"], reference["rows"]):
        yield f"The answers differ.\nFlow:   {flow['rows']}\nDuckDB: {reference['rows']}"
    if "Runs: in PHP" in flow["plan"]:
        yield f"A step runs in PHP.\n{flow['plan']}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scale", nargs="?", type=float, default=1, help="1 is six million line items (default)")
    parser.add_argument("--runs", type=int, default=3, help="of each query on each engine (default 3)")
    parser.add_argument("--extension", type=Path, default=HERE.parents[1] / "build" / "flow_php.so")
    arguments = parser.parse_args()

    directory = generate(arguments.scale)
    failed, ratios = False, []
    print("query     Flow   DuckDB   ratio")
    for number in QUERIES:
        turns = [
            (run_flow(directory, number, arguments.extension.resolve()), run_duckdb(directory, number))
            for _ in range(arguments.runs)
        ]
        ours, theirs = (statistics.median(run["seconds"] for run in runs) for runs in zip(*turns))
        ratios.append(ours / theirs)
        print(f"{number:5} {ours:7.3f}s {theirs:7.3f}s {ratios[-1]:7.2f}", flush=True)
        for problem in problems(*turns[0]):
            print(problem, file=sys.stderr)
            failed = True
    print(f"Geometric mean of the ratios: {statistics.geometric_mean(ratios):.2f}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
