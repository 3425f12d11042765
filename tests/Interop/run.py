"""Exchanges Parquet files and datasets with pyarrow and DuckDB. Exits with 1 on any difference."""

import json
import subprocess
import sys
import tempfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from columns import DATA, FLAT, NAN, ROWS, TYPES, arrow_table, arrow_type, spell_columns, spread

HERE = Path(__file__).resolve().parent
EXTENSION = HERE.parents[1] / "build" / "flow_php.so"

# Our name for each codec, and the one that DuckDB finds in the file.
CODECS = {name: name for name in ["UNCOMPRESSED", "SNAPPY", "GZIP", "BROTLI", "ZSTD", "LZ4_RAW"]} | {"LZ4": "LZ4_RAW"}
SMALL_PARTS = {"ROW_GROUP_SIZE_BYTES": 150_000, "PAGE_MAXIMUM_ROWS_COUNT": 25}
ORDERED = [name for name in FLAT if name != "json"]
REGIONS = ["PL", "a b", "a/b=c", "100%", "a+b", "żółć", ".hidden"]

database = duckdb.connect()
database.execute("SET TimeZone = 'UTC'")
differences = []


def flow(action, path, **request):
    command = ["php", "-d", f"extension={EXTENSION}", "-d", "memory_limit=-1", HERE / "flow.php"]
    request = json.dumps({"action": action, "path": str(path), **request})
    result = subprocess.run(command, input=request, capture_output=True, text=True, errors="replace")
    if result.returncode != 0:
        sys.exit(f"Cannot {action} {path}:\n{result.stdout}{result.stderr}")
    return json.loads(result.stdout)


def flow_write(path, types=TYPES, data=DATA, codec="SNAPPY", options=SMALL_PARTS, partitions=()):
    flow(
        "write",
        path,
        types=types,
        columns=spell_columns(types, data),
        codec=codec,
        options=options,
        partitions=partitions,
    )


def query(sql, *parameters):
    return database.sql(sql, params=parameters).to_arrow_table()


def expect(label, expected, actual):
    if expected == actual:
        return
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        row = next(row for row in range(len(expected)) if expected[row] != actual[row])
        label, expected, actual = f"{label} [{row}]", expected[row], actual[row]
    differences.append(label)
    print(f"DIFFERENT {label}\n  expected {str(expected)[:600]}\n  got      {str(actual)[:600]}")


def expect_columns(label, actual, types=TYPES, data=DATA):
    expect(f"{label}: columns", sorted(types), sorted(actual))
    for name, values in spell_columns(types, data).items():
        expect(f"{label}: {name}", values, actual.get(name))


def expect_table(label, table, types=TYPES, data=DATA):
    expect_columns(label, spell_columns(types, table.sort_by("id").to_pydict()), types, data)


def expect_flow_reads(path, types=TYPES, data=DATA):
    answer = flow("read", path)
    expect_columns(f"we read {path.name}", answer["columns"], types, data)
    for name, kind in types.items():
        expect(f"we read {path.name}: type of {name}", kind, answer["types"].get(name))


def expect_flow_prunes(path, columns):
    expect(f"filters that we prune wrongly in {path.name}", [], flow("prune", path, columns=columns))


def they_read_our_files(folder):
    for codec, stored in CODECS.items():
        for version in (1, 2):
            path = folder / f"{codec}-{version}.parquet"
            flow_write(
                path, codec=codec, options=SMALL_PARTS | {"WRITER_VERSION": version, "DICTIONARY_ENABLED": version == 1}
            )
            table = pq.read_table(path, page_checksum_verification=True)
            expect_table(f"pyarrow reads {path.name}", table)
            expect_table(f"DuckDB reads {path.name}", query("FROM read_parquet(?)", str(path)))
            for name, (kind, _) in FLAT.items():
                expect(f"{path.name}: type of {name}", arrow_type(kind), table.schema.field(name).type)
            found = query("SELECT DISTINCT compression FROM parquet_metadata(?)", str(path))
            expect(f"{path.name}: codec", [stored], found.column(0).to_pylist())


def our_files_have_statistics_and_a_page_index(folder):
    path = folder / "indexed.parquet"
    flow_write(path)
    metadata = pq.read_metadata(path)
    expect("several row groups", True, metadata.num_row_groups > 1)
    first = 0
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for chunk in map(group.column, range(group.num_columns)):
            name = chunk.path_in_schema
            expect(f"offset index of {name}", True, chunk.has_offset_index)
            if name not in ORDERED:
                continue
            values = DATA[name][first : first + group.num_rows]
            present = [value for value in values if value is not None]
            has_nan = any(value != value for value in present)
            expect(f"column index of {name}", not has_nan, chunk.has_column_index)
            expect(f"statistics of {name}", True, chunk.is_stats_set)
            if not chunk.is_stats_set:
                continue
            expect(f"null count of {name}", values.count(None), chunk.statistics.null_count)
            if present:
                expect(f"bounds of {name}", not has_nan, chunk.statistics.has_min_max)
            if present and chunk.statistics.has_min_max:
                present = [getattr(value, "bytes", value) for value in present]
                is_within = chunk.statistics.min <= min(present) and max(present) <= chunk.statistics.max
                expect(f"values of {name} within the bounds", True, is_within)
        first += group.num_rows

    for name in ORDERED:
        for value in FLAT[name][1]:
            if value == value:
                ids = [row for row in range(ROWS) if DATA[name][row] == value]
                # As text, because DuckDB needs pytz to take a datetime with a zone.
                given = value.isoformat() if isinstance(value, datetime) else value
                found = query(f'SELECT id FROM read_parquet(?) WHERE "{name}" = ? ORDER BY id', str(path), given)
                expect(f"DuckDB finds {name} = {value!r}", ids, found.column(0).to_pylist())


def pyarrow_notices_damage_in_any_column_of_ours(folder):
    for version in (1, 2):
        whole, damaged = folder / f"{version}.parquet", folder / "damaged.parquet"
        flow_write(whole, codec="UNCOMPRESSED", options={"WRITER_VERSION": version})
        group = pq.read_metadata(whole).row_group(0)
        for chunk in map(group.column, range(group.num_columns)):
            content = bytearray(whole.read_bytes())
            content[(chunk.dictionary_page_offset or chunk.data_page_offset) + chunk.total_compressed_size - 1] ^= 1
            damaged.write_bytes(content)
            try:
                pq.read_table(damaged, page_checksum_verification=True)
                outcome = "read"
            except OSError as error:
                outcome = "noticed" if "CRC" in str(error) else str(error)
            expect(f"a flipped bit in {chunk.path_in_schema}", "noticed", outcome)


def zones_and_durations_go_both_ways(folder):
    zoned = pa.timestamp("us", "Australia/Adelaide")
    moments = DATA["datetime"]
    table = arrow_table()
    for name, column in {
        "zoned": pa.array(moments, zoned),
        "offset": pa.array(moments, pa.timestamp("us", "-09:30")),
        "duration": pa.array(spread([timedelta(days=-3), timedelta(weeks=9)]), pa.duration("us")),
        "in_list": pa.array([[moment] for moment in moments], pa.list_(zoned)),
        "in_map": pa.array([[("a", moment)] for moment in moments], pa.map_(pa.string(), zoned)),
        "in_structure": pa.array([{"a": moment} for moment in moments], pa.struct({"a": zoned})),
    }.items():
        table = table.append_column(name, column)
    theirs, ours = folder / "theirs.parquet", folder / "ours.parquet"
    pq.write_table(table, theirs)
    flow("copy_all", theirs, target=str(ours))

    copy = pq.read_table(ours, page_checksum_verification=True)
    expect_table("pyarrow reads a file with zones", copy.select(list(TYPES)))
    expect_table("DuckDB reads a file with zones", query("FROM read_parquet(?)", str(ours)).select(list(TYPES)))
    for field in table.schema:
        expect(f"type of {field.name} beside zones", field.type, copy.schema.field(field.name).type)
        if field.name not in TYPES:
            expect(f"values of {field.name}", True, table[field.name].equals(copy[field.name]))


def we_read_their_files(folder):
    table = arrow_table()
    for number, codec in enumerate(["none", "snappy", "gzip", "brotli", "zstd", "lz4"]):
        path = folder / f"pyarrow-{codec}.parquet"
        pq.write_table(
            table,
            path,
            compression=codec,
            data_page_version=["1.0", "2.0"][number % 2],
            use_dictionary=number % 3 == 0,
            store_decimal_as_integer=number % 2 == 1,
            write_page_index=number > 0,
            row_group_size=130,
            write_batch_size=20,
            data_page_size=1,
        )
        expect_flow_reads(path)
        if number < 3:
            expect_flow_prunes(path, ORDERED)

    for number, codec in enumerate(["uncompressed", "snappy", "gzip", "brotli", "zstd", "lz4_raw"]):
        path = folder / f"duckdb-{codec}.parquet"
        source = folder / "pyarrow-none.parquet"
        database.execute(f"COPY (FROM '{source}') TO '{path}' (COMPRESSION {codec}, PARQUET_VERSION V{number % 2 + 1})")
        expect_flow_reads(path)
    expect_flow_prunes(path, ORDERED)


def we_filter_their_long_columns(folder):
    """Long enough for several slices of a row group, which start inside pages and share them."""
    table = query("""
        SELECT i AS id, nullif(hash(i) % 7, 3)::INTEGER AS few, (hash(i, 1) % 9000)::BIGINT AS many,
            if(i // 5000 % 4 = 0, NULL, hash(i, 2) % 1000000 / 7) AS real, DATE '2020-01-01' + (i // 900)::INTEGER AS day,
            nullif(repeat('ż', (hash(i, 3) % 80)::INTEGER), '') AS word, 'key ' || hash(i, 4) % (i // 2 + 1) AS outgrows,
            ((hash(i, 5) % 20000)::INTEGER - 9999)::DECIMAL(9, 2) AS narrow, (i * -1234567.25)::DECIMAL(30, 2) AS wide
        FROM range(400000) AS numbers(i)""")
    layouts = {
        "default": {},
        "indexed": {"write_page_index": True, "dictionary_pagesize_limit": 40_000, "data_page_size": 30_000},
        "version-2": {"data_page_version": "2.0", "store_decimal_as_integer": True, "compression": "zstd"},
        "plain": {"use_dictionary": False, "data_page_size": 1 << 26, "write_page_checksum": True},
    }
    for name, options in layouts.items():
        pq.write_table(table, folder / f"{name}.parquet", **options)
    database.execute(f"COPY (FROM '{folder}/default.parquet') TO '{folder}/duckdb.parquet' (ROW_GROUP_SIZE 500000)")

    for name in [*layouts, "duckdb"]:
        for column, value in {"id": 400_000, "few": 2, "many": 3, "real": 900.5, "outgrows": "key 2", "narrow": 0}.items():
            path, target = folder / f"{name}.parquet", folder / f"{name}-{column}.parquet"
            flow("copy_below", path, column=column, value=value, target=str(target))
            expected = query(f'FROM read_parquet(?) WHERE "{column}" < ?', str(path), value)
            expect(f"{name}, {column} below {value}", True, expected.equals(pq.read_table(target).cast(expected.schema)))


def we_read_types_that_we_do_not_write(folder):
    moment = datetime(1969, 12, 31, 23, 59, 59, 999000)
    columns = {
        "int8": (pa.int8(), ["integer"], [-128, 0, 127]),
        "int32": (pa.int32(), ["integer"], [-(2**31), 0, 2**31 - 1]),
        "uint8": (pa.uint8(), ["integer"], [0, 128, 255]),
        "uint32": (pa.uint32(), ["integer"], [0, 2**31 - 1, 2**31, 2**32 - 1]),
        "uint64": (pa.uint64(), ["decimal", 20, 0], [0, 2**63 - 1, 2**63, 2**64 - 1]),
        "float32": (pa.float32(), ["float"], [-0.0, 0.0, NAN, 0.1, 0.5, 19.99]),
        "duration": (pa.duration("ms"), ["time"], [timedelta(0), timedelta(hours=23, milliseconds=1)]),
        "date64": (pa.date64(), ["date"], [date(1969, 12, 31), date(2024, 2, 29)]),
        "millis": (pa.timestamp("ms"), ["datetime"], [moment, datetime(2024, 2, 29)]),
        "nanos": (pa.timestamp("ns", "UTC"), ["datetime"], [moment, datetime(2262, 1, 1)]),
        "time32": (pa.time32("ms"), ["time"], [time(0), time(23, 59, 59, 999000)]),
        "time64": (pa.time64("ns"), ["time"], [time(0), time(23, 59, 59, 999999)]),
        "fixed": (pa.binary(2), ["binary"], [b"\0\0", b"\x7f\xff", b"\x80\0"]),
        "large": (pa.large_string(), ["string"], ["a", "ż"]),
        "dictionary": (pa.dictionary(pa.int8(), pa.string()), ["string"], ["b", "a"]),
        "nothing": (pa.null(), ["null"], []),
    }
    types = {"id": ["integer"]} | {name: kind for name, (_, kind, _) in columns.items()}
    data = {"id": DATA["id"]} | {name: spread(values) for name, (_, _, values) in columns.items()}
    table = pa.table({"id": data["id"]} | {name: pa.array(data[name], own) for name, (own, _, _) in columns.items()})
    for int96 in (False, True):
        path = folder / f"narrow-{'int96' if int96 else 'int64'}.parquet"
        pq.write_table(
            table,
            path,
            use_deprecated_int96_timestamps=int96,
            write_page_index=True,
            row_group_size=130,
            write_batch_size=20,
            data_page_size=1,
        )
        expect_flow_reads(path, types, data)
        expect_flow_prunes(path, list(columns))


def we_read_empty_files_and_refuse_what_has_no_type(folder):
    pq.write_table(arrow_table().slice(0, 0), folder / "empty.parquet")
    expect_flow_reads(folder / "empty.parquet", data={name: [] for name in TYPES})

    for name, column in {
        "huge": pa.array([1], pa.decimal256(50, 0)),
        "keyed": pa.array([[(1.5, 1)]], pa.map_(pa.float64(), pa.int64())),
        "repeated": pa.array([[("a", 1), ("a", 2)]], pa.map_(pa.string(), pa.int64())),
        "id": pa.array([2]),
    }.items():
        path = folder / f"{name}.parquet"
        pq.write_table(pa.table([pa.array([1]), column], names=["id", name]), path)
        message = flow("refuse", path) or ""
        expect(f"the refusal names file and column: {message}", True, str(path) in message and f'"{name}"' in message)


def datasets_go_both_ways(folder):
    types = TYPES | {"region": ["string"], "day": ["string"]}
    days = [date(2024, 2, 28 + row % 2) for row in range(ROWS)]
    data = DATA | {"region": spread(REGIONS), "day": [day.isoformat() for day in days]}
    keys = ["region", "day"]
    hive = ds.partitioning(pa.schema({key: pa.string() for key in keys}), flavor="hive")

    ours = folder / "ours"
    flow_write(ours / "part.parquet", types | {"day": ["date"]}, data | {"day": days}, partitions=keys)
    expect_table("pyarrow reads our dataset", pq.read_table(ours, partitioning=hive), types, data)
    scan = f"FROM read_parquet('{ours}/**/*.parquet', hive_partitioning = true, hive_types_autocast = false)"
    expect_table("DuckDB reads our dataset", query(scan), types, data)

    table = arrow_table().append_column("region", pa.array(data["region"])).append_column("day", pa.array(data["day"]))
    ds.write_dataset(table, folder / "pyarrow-dataset", format="parquet", partitioning=hive)
    expect_flow_reads(folder / "pyarrow-dataset", types, data)
    database.execute(f"COPY ({scan}) TO '{folder / 'duckdb-dataset'}' (FORMAT parquet, PARTITION_BY (region, day))")
    expect_flow_reads(folder / "duckdb-dataset", types, data)


def main():
    print(f"pyarrow {pa.__version__}, DuckDB {duckdb.__version__}")
    return run_checks([
        they_read_our_files,
        our_files_have_statistics_and_a_page_index,
        pyarrow_notices_damage_in_any_column_of_ours,
        zones_and_durations_go_both_ways,
        we_read_their_files,
        we_filter_their_long_columns,
        we_read_types_that_we_do_not_write,
        we_read_empty_files_and_refuse_what_has_no_type,
        datasets_go_both_ways,
    ])


def run_checks(checks):
    for check in checks:
        before = len(differences)
        with tempfile.TemporaryDirectory() as folder:
            check(Path(folder))
        print("ok    " if len(differences) == before else "FAILED", check.__name__.replace("_", " "), flush=True)
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
