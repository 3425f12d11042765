"""The files of a parcel service, as its different systems export them."""

import gzip
from pathlib import Path

import numpy as np
import polars as pl

RANDOM = np.random.default_rng(23)
TOWNS = ["Köln", "Nîmes", "Århus", "Málaga", "Leeds", "Porto", "Gent", "Zürich", "Graz", "Turku", "Cork", "Bari"]
NAMES = "ana bo carl dóra eli finn gus hanna ivo jörg kim lea mats nina otto pia".split()
SERVICES = ["standard", "express", "locker", "freight"]
START_OF_2023 = 1_672_531_200
ARCHIVES = 6


def everyday(rows: int, directory: Path) -> None:
    def draw(values: list, count: int = rows) -> pl.Series:
        return pl.Series(values).gather(RANDOM.integers(0, len(values), count))

    def whole(low: int, high: int, count: int = rows) -> pl.Series:
        return pl.Series(RANDOM.integers(low, high, count))

    def text(low: int, high: int) -> pl.Series:
        return whole(low, high).cast(pl.String)

    moments = pl.Series((START_OF_2023 + RANDOM.permutation(rows) * (730 * 86_400 // rows)) * 1_000_000).cast(pl.Datetime("us"))
    parcels = pl.DataFrame({
        "id": np.arange(rows) + 1,
        "depot": whole(1, 300),
        "town": draw(TOWNS),
        "service": draw(SERVICES),
        "grams": whole(50, 30_000),
        "fee": whole(200, 9_000) / 100,
    })

    parcels.with_columns(day=moments.dt.strftime("%d/%m/%Y")).write_csv(
        directory / "billing.csv", separator=";", decimal_comma=True, float_precision=2, line_terminator="\r\n"
    )
    parcels.with_columns(
        insured=text(1, 900) + "," + text(100, 1000) + "." + text(10, 100),
        scanned=moments.dt.strftime("%m/%d/%Y %I:%M %p"),
        grams=pl.when(whole(0, 20) > 0).then("grams"),
    ).write_csv(directory / "insurance.csv", null_value="N/A")
    (directory / "legacy.csv").write_bytes(parcels.write_csv().encode("cp1252"))
    (directory / "spreadsheet.csv").write_bytes(parcels.write_csv(separator="\t").encode("utf-16"))

    (directory / "history").mkdir()
    for number, part in enumerate(parcels.iter_slices(rows // ARCHIVES + 1)):
        (directory / f"history/{number}.csv.gz").write_bytes(gzip.compress(part.write_csv().encode(), 6, mtime=0))
    (directory / "events.jsonl.gz").write_bytes(gzip.compress(parcels.write_ndjson().encode(), 6, mtime=0))
    parcels.write_parquet(directory / "parcels.parquet", compression="snappy")
    parcels.write_json(directory / "parcels.json")

    lines = parcels.write_csv().splitlines()
    for line in RANDOM.integers(1, rows, rows // 2_000):
        lines[line] = lines[line].rpartition(",")[0] + (",unknown" if line % 2 else "")
    (directory / "damaged.csv").write_text("\n".join(lines) + "\n")

    parcels.select(
        "id",
        recipient=pl.struct(name=draw(NAMES), address=pl.struct("town", floor=whole(0, 9))),
        stops=pl.concat_list(pl.struct(depot=whole(1, 300), minutes=whole(1, 600)) for _ in range(2)),
    ).write_ndjson(directory / "routes.jsonl")
    parcels.select(
        "id",
        name=draw(["", " "]) + draw(NAMES).str.to_uppercase() + draw([" ", "  "]) + draw(NAMES),
        email=draw(NAMES).str.to_titlecase() + text(1, 9999) + draw(["@Mail.example", "@post.example "]),
        phone=draw(["+44 ", "0", "(0)"]) + text(100, 1000) + draw(["-", " "]) + text(100_000, 1_000_000),
    ).write_csv(directory / "recipients.csv")
    parcels.select("id", "depot", "grams", at=moments.dt.strftime("%Y%m%d-%H%M%S")).write_csv(directory / "scans.csv")
