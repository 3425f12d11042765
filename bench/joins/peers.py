"""peers.py ENGINE QUERY DATA OUT: runs one query of the suites tpch and star on duckdb or polars, and prints its seconds."""

import re
import sys
import time
from pathlib import Path


def queries(suite: str) -> dict[str, str]:
    _, *parts = re.split(r"^-- (\w+)\n", (Path(__file__).parent / f"{suite}.sql").read_text(), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2]))


def path(data: str, table: str) -> str:
    name, _, kind = table.partition("_")
    return f"{data}/{name}/*/*.parquet" if kind == "lake" else f"{data}/{name}.{kind or 'parquet'}"


def main(engine: str, query: str, data: str, out: str) -> None:
    text = (queries("tpch") | queries("star"))[query].replace("{net}", "l_extendedprice * (1 - l_discount)")
    paths = {table: path(data, table) for table in re.findall(r"{(\w+)}", text)}
    result = f"{out}/result.parquet"

    if engine == "duckdb":
        import duckdb

        database = duckdb.connect().execute("SET enable_progress_bar = false")
        start = time.perf_counter()
        database.execute(f"COPY ({text.format_map({table: repr(file) for table, file in paths.items()})}) TO '{result}'")
    else:
        import polars as pl

        start = time.perf_counter()
        frames = {
            table: pl.scan_csv(file) if file.endswith(".csv") else pl.scan_parquet(file, hive_partitioning="*" in file)
            for table, file in paths.items()
        }
        pl.SQLContext(frames).execute(text.format_map({table: table for table in paths})).sink_parquet(result)

    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
