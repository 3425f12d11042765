"""Writes the files in tests/Parquet/samples, so that PHPUnit needs neither pyarrow nor DuckDB."""

import base64
from datetime import datetime, timezone
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

FOLDER = Path(__file__).resolve().parents[1] / "Parquet" / "samples"
MOMENTS = [datetime(2023, 1, 1, 2, 30, tzinfo=timezone.utc), datetime(2023, 6, 30, 22, 45, tzinfo=timezone.utc)]


def write(name, columns, **options):
    pq.write_table(pa.table(columns), FOLDER / f"{name}.parquet", **options)


def write_as(name, columns, fields):
    """As writers do that store a type as bare integers, and name it only in the Arrow schema."""
    table = pa.table(columns)
    with pq.ParquetWriter(FOLDER / f"{name}.parquet", table.schema, store_schema=False) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({"ARROW:schema": base64.b64encode(pa.schema(fields).serialize())})


def zones():
    chicago = pa.timestamp("us", "America/Chicago")
    zones = {"s": "Asia/Kolkata", "ms": "CET", "us": "-0330", "ns": "Etc/UTC"}
    columns = {unit: pa.array(MOMENTS, pa.timestamp(unit, zone)) for unit, zone in zones.items()} | {
        "naive": pa.array(MOMENTS, pa.timestamp("us")),
        "coded": pa.array(MOMENTS, chicago).dictionary_encode(),
        "list": pa.array([[moment] for moment in MOMENTS], pa.large_list(chicago)),
        "map": pa.array([[("k", moment)] for moment in MOMENTS], pa.map_(pa.string(), chicago)),
        "structure": pa.array([{"at": moment} for moment in MOMENTS], pa.struct({"at": chicago})),
    }
    write("zones", columns)
    write("zones-int96", columns, use_deprecated_int96_timestamps=True)
    write("unknown-zone", {"id": [1, 2], "seen": pa.array(MOMENTS, pa.timestamp("us", "Mars/Olympus"))})


def narrow_floats():
    singles = pa.array([-3.3, 1e-30, 0.3, 0.7, 4.35, 1234.56, 16777216, 3.4e38], pa.float32())
    halves = pa.array([-3.3, 6e-8, 0.3, 0.7, 4.35, 12.34, 2048, 60000], pa.float32()).cast(pa.float16(), safe=False)
    columns = {"single": singles, "half": halves, "list": pa.ListArray.from_arrays(range(9), singles)}
    write("narrow-floats", columns, row_group_size=4, write_page_index=True, write_batch_size=1, data_page_size=1)


def integers_with_a_meaning():
    ticks = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
    columns = {unit: pa.array([200_000 * tick, -7 * tick, None], pa.duration(unit)) for unit, tick in ticks.items()}
    write("durations", columns | {"laps": pa.array([[61_500], [], None], pa.list_(pa.duration("ms")))})
    write_as(
        "bare-integers",
        {"day": [-86_400_000], "at": [1_700_000_000], "clock": pa.array([3723], pa.int32()), "stale": ["text"]},
        {"day": pa.date64(), "at": pa.timestamp("s", "Asia/Dubai"), "clock": pa.time32("s"), "stale": pa.duration("s")},
    )
    period = pa.field("month", pa.int64(), metadata={"ARROW:extension:name": "pandas.period"})
    write_as("period", {"id": [1], "month": [648]}, [pa.field("id", pa.int64()), period])
    duckdb.sql(f"COPY (SELECT 1::BIGINT AS id, INTERVAL 14 MONTH AS term) TO '{FOLDER / 'interval.parquet'}'")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    zones()
    narrow_floats()
    integers_with_a_meaning()
