"""Exchanges Delta tables with Python's deltalake, on the disk and on MinIO. Exits with 1 on any difference.

Each operation is done to three tables: one by us, one by deltalake, and one by each in turn. After each, both read
all three, and must find the rows of a plain model.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, QueryBuilder, write_deltalake

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "bench"))

from lake import Lake  # noqa: E402

CITIES = ["Oslo", "a b/c=é%20", None]
SCHEMA = pa.schema(
    {
        "id": pa.int64(),
        "city": pa.string(),
        "text": pa.string(),
        "ratio": pa.float64(),
        "price": pa.decimal128(30, 2),
        "day": pa.date32(),
        "at": pa.timestamp("us", "UTC"),
        "flag": pa.bool_(),
        "bytes": pa.binary(),
        "tags": pa.list_(pa.string()),
        "counts": pa.map_(pa.string(), pa.int64()),
        "point": pa.struct({"x": pa.int64(), "label": pa.string()}),
    }
)


def rows(ids, edition):
    def row(id):
        values = {
            "city": CITIES[id % 3],
            "text": "é" * 70 + f"{id} {edition}",
            "ratio": float("nan") if id == 4 else id / 10,
            "price": Decimal(f"{10**22 + id}.01"),
            "day": date(2026, 1, 1) + timedelta(id),
            "at": datetime(2026, 1, 1, tzinfo=timezone.utc) + timedelta(microseconds=id * 1001),
            "flag": id % 2 == 0,
            "bytes": bytes([255, id]),
            "tags": ["a", None],
            "counts": [("n", id)],
            "point": {"x": id, "label": None},
        }
        return {"id": id, **(dict.fromkeys(values) if id == 7 else values)}

    return pa.Table.from_pylist(list(map(row, ids)), SCHEMA)


def plain(rows):
    """Text that is equal for equal rows, NaN included. A null is as good as no column."""

    def cell(value):
        return value.replace(tzinfo=None) if isinstance(value, datetime) else value

    return sorted(repr(sorted((name, cell(value)) for name, value in row.items() if value is not None)) for row in rows)


class Flow:
    def __init__(self, scratch):
        command = ["php", "-d", f"extension={HERE.parents[1] / 'build' / 'flow_php.so'}", HERE / "delta.php"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.file = f"{scratch}/rows.parquet"

    def do(self, operation, table, rows=None, argument=None):
        if rows is not None:
            pq.write_table(rows, self.file)
        print(json.dumps([operation, table, self.file, argument]), file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if answer != "done\n":
            sys.exit(f"{operation} of {table} failed: {answer}{self.process.communicate()[0]}")

    def read(self, table, version=None):
        self.do("read", table, argument=version)
        return pq.read_table(self.file).to_pylist()


class Deltalake:
    def do(self, operation, table, rows=None, argument=None):
        if operation == "create":
            write_deltalake(table, rows, partition_by=argument)
        elif operation == "append":
            write_deltalake(table, rows, mode="append", schema_mode="merge")
        elif operation == "overwrite":
            write_deltalake(table, rows, mode="overwrite", predicate="city = 'Oslo'")
        elif operation == "replace":
            write_deltalake(table, rows, mode="overwrite")
        elif operation == "merge":
            merge = DeltaTable(table).merge(rows, "t.id = s.id", source_alias="s", target_alias="t")
            merge.when_matched_update_all().when_not_matched_insert_all().execute()
        elif operation == "delete":
            DeltaTable(table).delete(f"{argument[0]} = {argument[1]}")
        elif operation == "compact":
            DeltaTable(table).optimize.compact()
        else:
            DeltaTable(table).create_checkpoint()
            DeltaTable(table).vacuum(0, dry_run=False, enforce_retention_duration=False)

    def read(self, table, version=None, condition="true"):
        query = QueryBuilder().register("t", DeltaTable(table, version)).execute(f"SELECT * FROM t WHERE {condition}")
        return pa.table(query.read_all()).to_pylist()


def modelled(model, operation, new, argument):
    new = [] if new is None else new.to_pylist()
    goes = {
        "overwrite": lambda row: row["city"] in {other["city"] for other in new},
        "replace": lambda row: True,
        "merge": lambda row: row["id"] in {other["id"] for other in new},
        "delete": lambda row: row[argument[0]] == argument[1],
    }.get(operation, lambda row: False)
    return [row for row in model if not goes(row)] + new


def expect(what, found, wanted):
    if plain(found) != plain(wanted):
        sys.exit(f"{what} differs.\nFound:  {plain(found)}\nWanted: {plain(wanted)}")


def exchange(root, flow, peer):
    wider = rows([30], 1).append_column("extra", pa.array([1.5]))
    steps = [
        ("create", rows(range(9), 1), ["city"]),
        ("replace", rows(range(12), 2), None),
        ("append", rows(range(12, 18), 1), None),
        ("merge", rows([1, 2, 20], 3), None),
        ("overwrite", rows([21, 24], 1), None),
        ("delete", None, ["id", 5]),
        ("merge", rows([8, 22], 4), None),
        ("delete", None, ["id", 10]),
        ("compact", None, None),
        ("append", wider, None),
        ("append", rows([31], 1), None),
        ("compact", None, None),
        ("vacuum", None, None),
    ]
    model, first = [], steps[0][1].to_pylist()
    for number, (operation, new, argument) in enumerate(steps):
        model = modelled(model, operation, new, argument)
        for name, writer in {"ours": flow, "theirs": peer, "shared": [flow, peer][number % 2]}.items():
            table, what = f"{root}/{name}", f"After step {number}, {operation}, of {root}/{name}, what"
            writer.do(operation, table, new, argument)
            expect(f"{what} we read", flow.read(table), model)
            expect(f"{what} deltalake reads", peer.read(table), model)
            if number == 10:
                expect(f"{what} we read of version 0", flow.read(table, 0), first)
                expect(f"{what} deltalake reads of version 0", peer.read(table, 0), first)
        if number == 2:
            skipping(f"{root}/ours", peer, model)


def skipping(table, peer, model):
    """Our statistics make deltalake skip no file that it needs. These rows hold bounds."""
    for row in [row for row in model if row["id"] in (0, 1, 11, 17)]:
        literals = {
            "id": row["id"],
            "text": f"'{row['text']}'",
            "ratio": row["ratio"],
            "price": f"CAST('{row['price']}' AS DECIMAL(30, 2))",
            "day": f"DATE '{row['day']}'",
            "at": f"'{row['at'].isoformat()}'",
        }
        condition = " AND ".join(f'"{name}" = {literal}' for name, literal in literals.items())
        expect(f"What deltalake finds for {condition}", peer.read(table, condition=condition), [row])


def only_checkpoint(table, flow, peer):
    """With the commits before it gone, our checkpoint is all that deltalake can go by."""
    wanted = flow.read(table)
    for version in range(10):
        Path(f"{table}/_delta_log/{version:020}.json").unlink()
    expect("What deltalake reads from our checkpoint", peer.read(table), wanted)


def partition_types(root, flow, peer):
    columns = ["ratio", "price", "day", "at", "flag", "id"]
    for name, writer in {"ours": flow, "theirs": peer}.items():
        table, new = f"{root}/partitions-{name}", rows([1, 2, 7], 1)
        writer.do("create", table, new, columns)
        for reader in flow, peer:
            expect(f"What {type(reader).__name__} reads of {table}", reader.read(table), new.to_pylist())


def samples(root, flow, peer):
    """Narrow types, column mapping and deletion vectors, after we have written into them."""
    for name, condition in {"types": ["id", 3], "by_name": ["id", 1], "by_id": ["id", 1], "deletions": ["place", 3]}.items():
        table = str(shutil.copytree(HERE.parent / "Delta" / "tables" / name, f"{root}/{name}"))
        before = peer.read(table)
        flow.do("read", table)
        flow.do("append", table)
        flow.do("delete", table, argument=condition)
        wanted = modelled(before + before, "delete", None, condition)
        expect(f"What deltalake reads of {table}", peer.read(table), wanted)


def main():
    with tempfile.TemporaryDirectory() as scratch, Lake() as lake:
        os.environ.clear()
        os.environ.update(lake.direct)
        flow, peer = Flow(scratch), Deltalake()
        exchange(scratch, flow, peer)
        only_checkpoint(f"{scratch}/ours", flow, peer)
        partition_types(scratch, flow, peer)
        samples(scratch, flow, peer)
        exchange("s3://lake/delta", flow, peer)
        flow.process.communicate()
    print("Delta tables agree with deltalake, on the disk and on MinIO.")


if __name__ == "__main__":
    main()
