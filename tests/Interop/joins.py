"""Compares as-of joins, joins on conditions and sets with DuckDB's, on random rows. Exits with 1 on any difference.

joins.php has the same queries. It runs with and without the extension, in memory and under a budget that makes it spill.
"""

import csv
import random
import subprocess
import sys
import tempfile
from collections import Counter
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import product
from pathlib import Path

import duckdb

HERE = Path(__file__).resolve().parent
BACKENDS = {"natively": ["-d", f"extension={HERE.parents[1] / 'build' / 'flow_php.so'}"], "in PHP": []}
BUDGETS = {"in memory": "1G", "spilling": "200K"}
ROWS = 2_000

CONDITIONS = {
    "interval": "l.low >= r.low AND l.low < r.high",
    "band": "r.x >= l.x - 0.5 AND r.x < l.x + 0.5",
    "overlap": "l.k = r.k AND l.low <= r.high AND r.low <= l.high AND l.price <> r.price",
    "open_end": "l.k = r.k AND l.low >= r.low AND (r.high IS NULL OR l.low < r.high)",
    "either": "l.low = r.low OR l.high = r.id",
}
PAIRS = "SELECT l.id, r.id AS r_id FROM l"
QUERIES = {
    "as_of": f"{PAIRS} ASOF LEFT JOIN r ON l.moment >= r.moment",
    "as_of_by_key": f"{PAIRS} ASOF LEFT JOIN r ON l.k = r.k AND l.moment >= r.moment",
    "union": "SELECT k, price FROM l UNION ALL SELECT k, price FROM r",
    "except": "SELECT k, price FROM l EXCEPT SELECT k, price FROM r",
    "intersect": "SELECT k, price FROM l INTERSECT SELECT k, price FROM r",
    "by_name": "SELECT k, low FROM l UNION ALL BY NAME SELECT id, k FROM r",
    "distinct": "SELECT DISTINCT k, price FROM l",
}
for name, condition in CONDITIONS.items():
    QUERIES |= {f"{name}_{kind}": f"{PAIRS} {kind} JOIN r ON {condition}" for kind in ("inner", "left", "right", "full")}
    QUERIES |= {f"{name}_left_{kind}": f"SELECT id FROM l {kind} JOIN r ON {condition}" for kind in ("semi", "anti")}


def random_rows(dice):
    yield ["id", "k", "low", "high", "x", "price", "moment"]
    # No two rows of a side have one moment, since DuckDB leaves open which of them matches.
    for number, minute in enumerate(dice.sample(range(3 * ROWS), ROWS)):
        low = dice.randrange(20 * ROWS)
        values = [
            f"K{dice.randrange(30)}",
            low,
            low + dice.choice([-5, 0, 3, 20, 20, 400]),
            dice.randrange(-4 * ROWS, 4 * ROWS) / 4,
            Decimal(dice.randrange(-40, 40)) / 4,
            (datetime(2024, 1, 1) + timedelta(minutes=minute)).isoformat(),
        ]
        yield [number, *(None if dice.random() < 0.05 else value for value in values)]


def expected(database, sql):
    result = database.execute(sql)
    rows = [[column[0] for column in result.description], *result.fetchall()]
    return Counter(tuple("" if value is None else str(value) for value in row) for row in rows)


def main():
    failed = False
    database = duckdb.connect()
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / f"{table}.csv" for table in "lr"]
        for path, scale in zip(files, (2, 4)):
            with open(path, "w", newline="") as file:
                csv.writer(file).writerows(random_rows(random.Random(path.name)))
            types = {"price": f"DECIMAL(10, {scale})"}
            database.execute(f"CREATE TABLE {path.stem} AS FROM read_csv('{path}', types = {types})")
        wanted = {name: expected(database, sql) for name, sql in QUERIES.items()}

        for (backend, options), (memory, budget) in product(BACKENDS.items(), BUDGETS.items()):
            out = Path(folder) / f"{backend} {memory}"
            subprocess.run(["php", *options, HERE / "joins.php", *files, out, budget], check=True)
            wrong = []
            for name, rows in wanted.items():
                with open(out / f"{name}.csv", newline="") as file:
                    if len(rows) < 2 or Counter(map(tuple, csv.reader(file))) != rows:
                        wrong.append(name)
            failed = failed or wrong != []
            print("FAILED" if wrong else "ok    ", f"{len(wanted)} joins and sets, {backend}, {memory}", *wrong, flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
