"""Exchanges Arrow IPC files and streams with pyarrow and Polars. Exits with 1 on any difference."""

import sys

import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds

from columns import DATA, FLAT, TYPES, arrow_table, arrow_type
from run import expect, expect_flow_reads, expect_table, flow, flow_write, run_checks

CODECS = [None, "lz4", "zstd"]
FORMATS = {
    "arrow": (pa.ipc.new_file, pa.ipc.open_file, pl.DataFrame.write_ipc, pl.read_ipc),
    "arrows": (pa.ipc.new_stream, pa.ipc.open_stream, pl.DataFrame.write_ipc_stream, pl.read_ipc_stream),
}

# What Polars has a type of its own for.
PLAIN = {name: TYPES[name] for name in ["id", *FLAT, "list"] if name not in ("uuid", "json")}


def we_read_theirs(folder):
    for extension, (new, _, write, _) in FORMATS.items():
        for codec in CODECS:
            path = folder / f"pyarrow-{codec}.{extension}"
            with new(str(path), arrow_table().schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as writer:
                writer.write_table(arrow_table(), max_chunksize=130)
            expect_flow_reads(path)

            path = folder / f"polars-{codec}.{extension}"
            write(pl.from_arrow(arrow_table().select(list(PLAIN))), path, compression=codec or "uncompressed")
            expect_flow_reads(path, PLAIN)


def they_read_ours(folder):
    flow_write(folder / "all.parquet")
    flow_write(folder / "plain.parquet", PLAIN, DATA)
    for extension, (_, open_reader, _, read) in FORMATS.items():
        for codec in CODECS:
            path = folder / f"all-{codec}.{extension}"
            flow("copy_all", folder / "all.parquet", target=str(path), codec=codec)
            table = open_reader(str(path)).read_all()
            table.validate(full=True)
            expect_table(f"pyarrow reads {path.name}", table)
            for name, (kind, _) in FLAT.items():
                expect(f"{path.name}: type of {name}", arrow_type(kind), table.schema.field(name).type)

            path = folder / f"plain-{codec}.{extension}"
            flow("copy_all", folder / "plain.parquet", target=str(path), codec=codec)
            expect_table(f"Polars reads {path.name}", read(path).to_arrow(), PLAIN)


def long_files_and_datasets_survive_a_copy(folder):
    """Many batches each way, and one batch that is longer than a morsel."""
    numbers = pl.int_range(400_000, eager=True)
    frame = pl.DataFrame({"id": numbers}).with_columns(
        word=pl.format("word number {}", pl.col("id") % 1000), pair=pl.concat_list("id", -pl.col("id"))
    )
    frame.with_columns(pl.col("word").cast(pl.Categorical)).write_ipc(folder / "theirs.arrow")
    for extension, (_, _, _, read) in FORMATS.items():
        flow("copy_all", folder / "theirs.arrow", target=str(folder / f"ours.{extension}"), codec="zstd")
        expect(f"a long .{extension}", True, frame.equals(read(folder / f"ours.{extension}")))

    ds.write_dataset(arrow_table(), folder / "set.arrow", format="feather", max_rows_per_file=100, max_rows_per_group=40)
    expect_flow_reads(folder / "set.arrow")


if __name__ == "__main__":
    print(f"pyarrow {pa.__version__}, Polars {pl.__version__}")
    sys.exit(run_checks([we_read_theirs, they_read_ours, long_files_and_datasets_survive_a_copy]))
