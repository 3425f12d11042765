"""Writes the files in samples/, which the tests of Arrow read. Run it with pyarrow and Polars."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import polars as pl
import pyarrow as pa

FOLDER = Path(__file__).resolve().parent / "samples"
LONG = "longer than twelve bytes, żółć"


def write(name, batches, **options):
    new = pa.ipc.new_stream if name.endswith(".arrows") else pa.ipc.new_file
    with new(str(FOLDER / name), batches[0].schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        for batch in batches:
            writer.write_batch(batch)


def layouts():
    """Three rows, of which the second is null."""

    def column(kind, first, last):
        return pa.array([first, None, last], kind)

    words, middle = pa.dictionary(pa.int8(), pa.string()), pa.array([False, True, False])
    return pa.record_batch({
        "int8": column(pa.int8(), -128, 127),
        "uint64": column(pa.uint64(), 0, 2**64 - 1),
        "float32": column(pa.float32(), 0.1, -2.5),
        "decimal32": column(pa.decimal32(5, 2), Decimal("-1.50"), Decimal("999.99")),
        "decimal64": column(pa.decimal64(12, 1), Decimal("0.1"), Decimal("7")),
        "decimal256": column(pa.decimal256(30, 0), Decimal(10**29), Decimal(-1)),
        "string": column(pa.string(), "", LONG),
        "large_string": column(pa.large_string(), "a", LONG),
        "string_view": column(pa.string_view(), "a", LONG),
        "large_binary": column(pa.large_binary(), b"\xff", b""),
        "fixed": column(pa.binary(2), b"ab", b"\0\xff"),
        "uuid": column(pa.binary(16), UUID(int=1).bytes, UUID(int=2).bytes).cast(pa.uuid()),
        "json": column(pa.string(), "[1]", "{}").cast(pa.json_()),
        "date64": column(pa.date64(), date(1969, 12, 31), date(2024, 2, 29)),
        "seconds": column(pa.timestamp("s", "Europe/Warsaw"), datetime(2024, 7, 1), datetime(1970, 1, 1)),
        "time32": column(pa.time32("s"), time(0), time(23, 59, 59)),
        "duration": column(pa.duration("ns"), timedelta(hours=-25), timedelta(microseconds=1)),
        "dictionary": column(words, "b", "a"),
        "runs": pa.RunEndEncodedArray.from_arrays([1, 2, 3], [LONG, None, "x"]),
        "large_list": column(pa.large_list(words), ["a", None], []),
        "fixed_list": column(pa.list_(pa.int16(), 2), [1, 2], [3, None]),
        "list_view": pa.ListViewArray.from_arrays([1, 0, 0], [2, 1, 2], ["a", "b", "c"], mask=middle),
        "hidden_items": pa.ListArray.from_arrays([0, 1, 3, 4], [1, 2, 3, 4], mask=middle),
        "map": column(pa.map_(pa.int32(), pa.large_string()), [(7, "a")], []),
        "structure": column(pa.struct({"word": words, "n": pa.uint8()}), {"word": "w", "n": 1}, {}),
        "nothing": pa.nulls(3),
    })


def words(*dictionaries):
    """A batch for each dictionary, with its last word and its first."""
    return [pa.record_batch({"word": pa.DictionaryArray.from_arrays([len(own) - 1, 0], own)}) for own in dictionaries]


FOLDER.mkdir(exist_ok=True)
write("layouts.arrow", [layouts()])
write("layouts-lz4.feather", [layouts().slice(0, 1), layouts().slice(1, 0), layouts().slice(1)], compression="lz4")
write("layouts-zstd.arrows", [layouts()], compression="zstd")
write("deltas.arrow", words(["a"], ["a", "b"], ["a", "b", "c"]), emit_dictionary_deltas=True)
write("replaced.arrows", words(["a"], ["a", "b"], ["z", "c"]), emit_dictionary_deltas=True)
write("before-0.15.arrows", words(["a", "b"]), use_legacy_format=True, metadata_version=pa.ipc.MetadataVersion.V4)
union = pa.UnionArray.from_dense(pa.array([0], pa.int8()), pa.array([0], pa.int32()), [pa.array([1])])
write("union.arrow", [pa.record_batch({"either": union, "id": [5]})])
write("zeros.arrow", [pa.record_batch({"zeros": [b"\0" * 50_000_000], "id": [1]})], compression="zstd")
write("nulls.arrow", [pa.record_batch({"nulls": pa.LargeListArray.from_arrays([0, 2**30], pa.Array.from_buffers(pa.null(), 2**30, [None]))})])
pl.DataFrame({
    "kind": pl.Series(["b", None, "a"], dtype=pl.Categorical),
    "size": pl.Series(["S", "L", None], dtype=pl.Enum(["S", "L"])),
    "tags": [[LONG], None, []],
}).write_ipc(FOLDER / "polars.arrow", compression="lz4")
