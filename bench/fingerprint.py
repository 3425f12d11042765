"""fingerprint.py WORKLOAD OUT...: prints a line per result, equal for results that hold the same rows."""

import sys
from pathlib import Path

import duckdb

# Where a workload promises an order, these columns must come in the same sequence. Ties may fall either way.
ORDER = {"csv_aggregate": "country", "parquet_to_csv": "id", "sort": "sku, total", "long_string_sort": "url"}


def comparable(column: str, kind: str) -> str:
    """Engines differ in the width of numbers, the unit of times and the last digits of a sum."""
    if kind == "VARCHAR":
        return f'"{column}"'
    return f'epoch_us("{column}")' if kind.startswith(("TIMESTAMP", "DATE")) else f'round("{column}"::DOUBLE, 2)'


def fingerprint(workload: str, out: Path) -> str:
    files = out / "lake/*/*.parquet" if (out / "lake").exists() else next(out.glob("result.*"))
    with duckdb.connect() as database:
        database.execute("SET enable_progress_bar = false")
        database.execute(f"CREATE TABLE result AS FROM '{files}'")
        columns = sorted(row[:2] for row in database.execute("DESCRIBE result").fetchall())
        content = f"sum(hash({', '.join(comparable(*column) for column in columns)}))"
        order = f"sum(hash(rowid, {ORDER[workload]}))" if workload in ORDER else "NULL"
        totals = database.execute(f"SELECT count(*), {content}, {order} FROM result").fetchone()
    return f"columns {[name for name, _ in columns]}, (rows, content, order) {totals}"


if __name__ == "__main__":
    for directory in sys.argv[2:]:
        print(fingerprint(sys.argv[1], Path(directory)))
