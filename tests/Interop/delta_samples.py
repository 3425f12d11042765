"""Writes the tables in tests/Delta/tables. Needs deltalake and pyarrow, and in another environment pysail and
pyspark-client 4.2, since only Sail writes deletion vectors and column mapping:

    python tests/Interop/delta_samples.py deltalake
    python tests/Interop/delta_samples.py sail
"""

import json
import os
import shutil
import sys
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.compute
import pyarrow.parquet as pq

TABLES = Path(__file__).resolve().parents[1] / "Delta" / "tables"

# Nothing here uses a store, and no client should go looking for one.
os.environ.update(
    AWS_ACCESS_KEY_ID="none",
    AWS_SECRET_ACCESS_KEY="none",
    AWS_REGION="us-east-1",
    AWS_ENDPOINT="http://127.0.0.1:9",
    AWS_ENDPOINT_URL="http://127.0.0.1:9",
    AWS_EC2_METADATA_DISABLED="true",
)


def fresh(name):
    shutil.rmtree(TABLES / name, ignore_errors=True)
    return TABLES / name


def every_type():
    point = pa.struct([("x", pa.int32()), ("label", pa.string())])
    return pa.table(
        {
            "id": pa.array([1, 2, 3], pa.int64()),
            "city": ["a b/c=é%20", None, "Oslo"],
            "day": [date(2026, 3, 1), date(2026, 3, 1), None],
            "tiny": pa.array([-128, None, 127], pa.int8()),
            "small": pa.array([-32768, None, 7], pa.int16()),
            "medium": pa.array([2**31 - 1, None, 7], pa.int32()),
            "single": pa.array([0.1, None, -2.5], pa.float32()),
            "double": [0.1, None, 1e300],
            "price": pa.array([Decimal("12.30"), None, Decimal("-0.01")], pa.decimal128(9, 2)),
            "flag": [True, None, False],
            "bytes": [b"\xff\x00", None, b""],
            "at": pa.array([datetime(2026, 3, 1, 12, 0, 0, 123456, timezone.utc), None, None], pa.timestamp("us", "UTC")),
            "clock": pa.array([datetime(2026, 3, 1, 12, 0, 0, 999999), None, None], pa.timestamp("us")),
            "tags": pa.array([["a", None], None, []], pa.list_(pa.string())),
            "counts": pa.array([[("a", 1)], None, []], pa.map_(pa.string(), pa.int32())),
            "point": pa.array([{"x": 1, "label": "p"}, None, {"x": None, "label": None}], point),
        }
    )


def with_deltalake():
    from deltalake import DeltaTable, write_deltalake

    write_deltalake(fresh("types"), every_type(), partition_by=["city", "day"])

    # Bounds that are cut or rounded, and a NaN that they leave out. The second file lies beyond all of them.
    def bounds(id, text, micros, floats, single, amount):
        at = [datetime(2026, 3, id, 0, 0, 0, micro, timezone.utc) for micro in micros]
        return pa.table(
            {
                "id": [id, id],
                "text": text,
                "at": pa.array(at, pa.timestamp("us", "UTC")),
                "float": floats,
                "single": pa.array(single, pa.float32()),
                "amount": pa.array(map(Decimal, amount), pa.decimal128(30, 2)),
            }
        )

    path, huge = fresh("bounds"), "1234567890123456789012345"
    write_deltalake(
        path, bounds(1, ["a", "b" * 99 + "z"], [1, 1999], [1.0, float("nan")], [0.1, 0.7], [f"-{huge}.67", f"{huge}.67"])
    )
    write_deltalake(path, bounds(2, ["x", None], [0, 0], [-5.0, -4.0], [8, 9], [f"9{huge}", f"9{huge}"]), mode="append")

    # Versions 0 to 2 are gone, as after a clean-up of the log.
    path = fresh("checkpoint")
    for id in range(3):
        write_deltalake(path, pa.table({"id": [id], "part": [str(id % 2)]}), mode="append", partition_by=["part"])
    DeltaTable(path).delete("id = 1")
    DeltaTable(path).create_checkpoint()
    write_deltalake(path, pa.table({"id": [4], "part": ["0"]}), mode="append")
    for version in range(3):
        (path / "_delta_log" / f"{version:020}.json").unlink()

    # The same checkpoint in the other forms, which deltalake does not write.
    name = f"{3:020}.checkpoint"
    actions = pq.read_table(path / "_delta_log" / f"{name}.parquet")
    forms = fresh("checkpoint-forms")
    (forms / "_sidecars").mkdir(parents=True)
    pq.write_table(actions.slice(0, 2), forms / f"{name}.{1:010}.{2:010}.parquet")
    pq.write_table(actions.slice(2), forms / f"{name}.{2:010}.{2:010}.parquet")
    files = actions.filter(pa.compute.or_(actions["add"].is_valid(), actions["remove"].is_valid()))
    pq.write_table(files.select(["add", "remove"]), forms / "_sidecars" / "files.parquet")
    metadata = actions["metaData"].drop_null()[0].as_py(maps_as_pydicts="strict")
    features = {"readerFeatures": ["v2Checkpoint"], "writerFeatures": ["v2Checkpoint"]}
    lines = [
        {"checkpointMetadata": {"version": 3}},
        {"protocol": {"minReaderVersion": 3, "minWriterVersion": 7, **features}},
        {"metaData": metadata},
        {"sidecar": {"path": "files.parquet", "sizeInBytes": (forms / "_sidecars" / "files.parquet").stat().st_size, "modificationTime": 0}},
    ]
    (forms / f"{name}.80a083e8-7026-4e79-81be-64bd76c43a11.json").write_text("".join(json.dumps(line) + "\n" for line in lines))


def with_sail():
    from pysail.spark import SparkConnectServer
    from pyspark.sql import SparkSession

    server = SparkConnectServer(ip="127.0.0.1")
    server.start()
    spark = SparkSession.builder.remote(f"sc://127.0.0.1:{server.listening_address[1]}").getOrCreate()

    def create(name, columns, properties, partitions=""):
        spark.sql(f"CREATE TABLE {name} ({columns}) USING delta {partitions} LOCATION '{fresh(name)}' TBLPROPERTIES ({properties})")

    # A bitmap lists a few rows, and has a bit for each of many.
    create("deletions", "block INT, place INT", "'delta.enableDeletionVectors' = 'true'")
    spark.sql("INSERT INTO deletions SELECT CAST(id DIV 65536 AS INT), CAST(id % 16 AS INT) FROM range(0, 140000, 1, 1)")
    spark.sql("DELETE FROM deletions WHERE block = 0 AND place = 3").collect()
    spark.sql("DELETE FROM deletions WHERE block = 1 AND place % 2 = 0 OR block = 2 AND place > 0").collect()

    for mode in ["name", "id"]:
        columns = "id BIGINT, part STRING, name STRING, point STRUCT<x: INT, y: INT>, items ARRAY<STRUCT<sku: STRING>>"
        create(f"by_{mode}", columns, f"'delta.columnMapping.mode' = '{mode}'", "PARTITIONED BY (part)")
        rows = [f"({id}, '{part}', 'n{id}', named_struct('x', {id}, 'y', 9), from_json('[{{\"sku\": \"s{id}\"}}]', 'ARRAY<STRUCT<sku: STRING>>'))" for id, part in [(1, "a"), (2, "b")]]
        for row in rows:
            spark.sql(f"INSERT INTO by_{mode} VALUES {row}")

    spark.stop()
    server.stop()


if __name__ == "__main__":
    {"deltalake": with_deltalake, "sail": with_sail}[sys.argv[1]]()
    for checksum in TABLES.rglob("*.crc"):
        checksum.unlink()
    for commit in TABLES.rglob("*.json"):
        commit.write_text(commit.read_text().replace(str(TABLES), ""))
