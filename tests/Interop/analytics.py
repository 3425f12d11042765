"""Compares statistics, windows and date arithmetic with DuckDB's. analytics.php has our side. Exits with 1 on any difference."""

import math
import subprocess
import sys
import tempfile
from decimal import Decimal
from pathlib import Path

import duckdb
import pyarrow.parquet as pq

HERE = Path(__file__).resolve().parent
EXTENSION = HERE.parents[1] / "build" / "flow_php.so"

# No time is near the hour in which the clocks change, since the two settle a repeated time differently.
DATA = """
    SELECT id, (hash(id, 0) % 7)::BIGINT AS shop,
        if(id % 11 = 0, NULL, (hash(id, 1) % 100)::BIGINT - 40) AS n,
        if(id % 5 = 0, NULL, 1e6 + hash(id, 2) % 1000000007 / 1e7) AS x,
        if(id % 13 = 0, NULL, (hash(id, 3) % 5000 / 100)::DECIMAL(10, 2)) AS price,
        if(id % 17 = 0, NULL, DATE '2023-10-01' + (hash(id, 4) % 500)::INTEGER) AS day,
        if(id % 19 = 0, NULL, TIMESTAMP '2023-10-01 04:00' + to_days((hash(id, 5) % 500)::INTEGER)
            + to_microseconds((hash(id, 6) % 71000000000)::BIGINT)) AS "at"
    FROM range(4000) AS ids(id)
"""
HISTORY = "PARTITION BY shop ORDER BY id"
MOVING = f"{HISTORY} ROWS BETWEEN 20 PRECEDING AND 3 FOLLOWING"


def ranged(order, start, end):
    return f"sum(n) OVER (PARTITION BY shop ORDER BY {order} RANGE BETWEEN {start} AND {end})"


COLUMNS = [
    ranged("day", "INTERVAL 6 DAYS PRECEDING", "CURRENT ROW"),
    ranged("day DESC NULLS FIRST", "INTERVAL 1 MONTH PRECEDING", "INTERVAL 3 MONTHS FOLLOWING"),
    ranged("zoned", "INTERVAL 36 HOURS PRECEDING", "INTERVAL 90 MINUTES PRECEDING"),
    ranged("zoned", "INTERVAL 2 DAYS PRECEDING", "INTERVAL 1 DAY FOLLOWING"),
    ranged("n DESC NULLS LAST", "2 FOLLOWING", "9 FOLLOWING"),
    ranged("x NULLS FIRST", "UNBOUNDED PRECEDING", "0.25 PRECEDING"),
    ranged("price", "1.05 PRECEDING", "0.5 FOLLOWING"),
    f"last_value(x IGNORE NULLS) OVER ({HISTORY})",
    f"first_value(x IGNORE NULLS) OVER ({MOVING})",
    f"lag(x, 2 IGNORE NULLS) OVER ({HISTORY})",
    f"lead(n, 1, -1 IGNORE NULLS) OVER ({HISTORY})",
    f"quantile_cont(x, 0.9) OVER ({MOVING})",
    f"median(n) OVER ({HISTORY})",
    f"stddev(x) OVER ({MOVING})",
    f"nullif(corr(x, n) OVER ({MOVING}), 'NaN')",
    f"max_by(id, x) OVER ({MOVING})",
]
for unit in ["year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond"]:
    COLUMNS += [
        f'"at" + INTERVAL (n) {unit}',
        f"date_diff('{unit}', day::TIMESTAMP, \"at\")",
        f"date_diff('{unit}', zoned, day::TIMESTAMPTZ)",
    ]

QUESTIONS = {
    "rows": f"""SELECT {", ".join(COLUMNS)} FROM (SELECT *, "at" AT TIME ZONE 'UTC' AS zoned FROM data) ORDER BY id""",
    "groups": """
        SELECT shop, quantile_cont(x, 0.95), quantile_cont(n, 1 / 3), quantile_cont(price::DOUBLE, 0.015), corr(x, n),
            corr(price, x), max_by(id, x), min_by(id, "at")
        FROM data GROUP BY shop ORDER BY shop
    """,
    "long": "SELECT id, name, value FROM data UNPIVOT INCLUDE NULLS (value FOR name IN (n, x)) ORDER BY id, name",
    "latest": "SELECT id, x FROM data QUALIFY row_number() OVER (PARTITION BY shop, n ORDER BY id DESC) = 1 ORDER BY id",
}


def same(ours, theirs):
    if isinstance(ours, (float, Decimal)) and theirs is not None:
        return math.isclose(ours, theirs, rel_tol=1e-12, abs_tol=1e-9)
    return (ours.replace(tzinfo=None) if hasattr(ours, "tzinfo") else ours) == theirs


def differences(folder):
    database = duckdb.connect()
    database.execute(f"SET TimeZone = 'Europe/Warsaw'; CREATE TABLE data AS {DATA}; COPY data TO '{folder}/data.parquet'")
    subprocess.run(["php", "-d", f"extension={EXTENSION}", "-d", "memory_limit=-1", HERE / "analytics.php", folder], check=True)
    for question, sql in QUESTIONS.items():
        expected = database.sql(sql).to_arrow_table().columns
        for backend in ["rust", "php"]:
            table = pq.read_table(f"{folder}/{backend}-{question}.parquet")
            for name, ours, theirs in zip(table.column_names, table.columns, expected, strict=True):
                pairs = enumerate(zip(ours.to_pylist(), theirs.to_pylist(), strict=True))
                if unlike := next(((row, pair) for row, pair in pairs if not same(*pair)), None):
                    yield f"{name} of {question} on {backend}, row {unlike[0]}: ours and DuckDB's are {unlike[1]}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        found = list(differences(folder))
    print(*found, f"{'FAILED' if found else 'ok    '} analytics equal DuckDB's", sep="\n")
    sys.exit(1 if found else 0)
