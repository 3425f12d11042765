"""datasets.py NAME ROWS DIRECTORY: writes one input, from a fixed seed.

ROWS is the number of orders. The other data sets grow in step with it, and take about 100 MB at 3,000,000.
"""

import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from everyday.data import everyday

RANDOM = np.random.default_rng(7)
COUNTRIES = "PL DE FR US GB ES IT NL SE NO FI DK CZ AT CH PT IE BE CA JP".split()
SEGMENTS = ["retail", "wholesale", "staff", "partner", "public"]
STATUSES = {"paid": 0.6, "shipped": 0.3, "returned": 0.06, "cancelled": 0.04}
NOTES = {
    "leave at the door": 0.30,
    "gift wrap, no invoice": 0.10,
    'marked "fragile"': 0.02,
    "ring twice\nsecond floor": 0.01,
    "zażółć gęślą": 0.07,
    None: 0.50,
}
START_OF_2024 = 1_704_067_200
ISO_8601 = "%Y-%m-%dT%H:%M:%S%:z"
SMALL_FILES = 2_000


def draw(values: Sequence[str | None], count: int, weights: list[float] | None = None) -> pl.Series:
    return pl.Series(values).gather(RANDOM.choice(len(values), count, p=weights))


def amounts(count: int) -> pl.Series:
    return pl.Series(RANDOM.integers(100, 100_000, count) / 100)


def phrases(count: int, words: int, separator: str) -> pl.Series:
    letters = list("abcdefghijklmnopqrstuvwxyzé")
    vocabulary = ["".join(RANDOM.choice(letters, length)) for length in RANDOM.integers(2, 11, 5_000)]
    parts = pl.DataFrame({str(position): draw(vocabulary, count) for position in range(words)})
    return parts.select(pl.concat_str(pl.all(), separator=separator)).to_series()


def write_parquet(frame: pl.DataFrame, path: Path) -> None:
    frame.write_parquet(path, compression="snappy", row_group_size=128 * 1024, mkdir=True)


def customer_count(rows: int) -> int:
    return max(rows // 5, 1)


def order_table(rows: int) -> pl.DataFrame:
    moments = START_OF_2024 + np.sort(RANDOM.integers(0, 366 * 86_400, rows))
    return pl.DataFrame({
        "id": np.arange(rows) + 1,
        "customer_id": RANDOM.integers(1, customer_count(rows) + 1, rows),
        "country": draw(COUNTRIES, rows),
        "status": draw(list(STATUSES), rows, list(STATUSES.values())),
        "sku": draw([f"SKU-{number:06}" for number in range(10_000)], rows),
        "quantity": RANDOM.integers(1, 10, rows),
        "total": amounts(rows),
        "created_at": pl.Series(moments * 1_000_000).cast(pl.Datetime("us", "UTC")),
        "note": draw(list(NOTES), rows, list(NOTES.values())),
    })


def orders(rows: int, directory: Path) -> None:
    table = order_table(rows)
    table.write_csv(directory / "orders.csv", datetime_format=ISO_8601)
    write_parquet(table, directory / "orders.parquet")

    count = customer_count(rows)
    customers = pl.DataFrame({"cid": RANDOM.permutation(count) + 1, "segment": draw(SEGMENTS, count)})
    customers.write_parquet(directory / "customers.parquet", compression="snappy")


def histories(rows: int, directory: Path) -> None:
    """The orders, the changes of their prices, ranges of customers, and the orders again with 2% of the totals changed."""
    table = order_table(rows)
    write_parquet(table, directory / "orders.parquet")

    count = rows // 10 + 1
    write_parquet(pl.DataFrame({
        "sku": draw(table["sku"].unique(maintain_order=True), count),
        "valid_from": pl.Series((START_OF_2024 + RANDOM.choice(366 * 86_400, count, replace=False)) * 1_000_000).cast(pl.Datetime("us", "UTC")),
        "cents": RANDOM.integers(100, 100_000, count),
    }), directory / "prices.parquet")

    edges = np.unique(RANDOM.integers(1, customer_count(rows) + 2, rows // 300 + 2))
    ranges = pl.DataFrame({"low": edges[:-1], "high": edges[1:], "segment": draw(SEGMENTS, len(edges) - 1)})
    write_parquet(ranges[RANDOM.permutation(len(ranges))], directory / "ranges.parquet")

    changed = table.with_columns(total=pl.col("total") + pl.Series(RANDOM.random(rows) < 0.02).cast(pl.Float64))
    write_parquet(changed[RANDOM.permutation(rows)], directory / "changed.parquet")


def lake(rows: int, directory: Path) -> None:
    table = order_table(rows).with_columns(day=pl.col("created_at").dt.date())
    for (day, country), part in table.partition_by("day", "country", as_dict=True, include_key=False).items():
        write_parquet(part, directory / f"day={day}/country={country}/orders.parquet")


def wide_text(rows: int, directory: Path) -> None:
    count = rows // 30 + 1
    pl.DataFrame({
        "id": np.arange(count),
        "title": phrases(count, 10, " "),
        "body": phrases(count, 60, " ") + ', "' + phrases(count, 5, " ") + '"\n' + phrases(count, 60, " "),
    }).write_csv(directory / "input.csv")


def all_quoted(rows: int, directory: Path) -> None:
    # Engines disagree on whether "" is null.
    table = order_table(rows // 3 + 1).with_columns(pl.col("note").fill_null("none"))
    table.write_csv(directory / "orders.csv", datetime_format=ISO_8601, quote_style="always")


def columns_200(rows: int, directory: Path) -> None:
    count = rows // 40 + 1
    kinds = [lambda: RANDOM.integers(0, 1_000_000, count), lambda: amounts(count), lambda: draw(SEGMENTS, count)]
    table = pl.DataFrame({f"c{index}": kinds[index % 3]() for index in range(200)})
    table.write_csv(directory / "input.csv")
    write_parquet(table, directory / "input.parquet")


def keys(rows: int, directory: Path) -> None:
    count = rows // 3 + 1
    emails = (phrases(count, 1, "") + "." + pl.Series(np.arange(count)).cast(pl.String) + "@example.com").to_list()
    table = pl.DataFrame({
        "email": draw(emails, rows),
        "country": draw(COUNTRIES, rows),
        "shop": RANDOM.integers(0, 30_000, rows),
        # A quarter of the rows share one key, and most other keys occur once.
        "page": RANDOM.zipf(1.3, rows),
        "total": amounts(rows),
    })
    write_parquet(table, directory / "input.parquet")
    write_parquet(pl.DataFrame({"address": emails, "segment": draw(SEGMENTS, count)}), directory / "accounts.parquet")


def long_strings(rows: int, directory: Path) -> None:
    count = rows // 4 + 1
    # The shared start defeats a sort that looks only at the first bytes.
    urls = "https://shop.example.com/catalogue/products/" + phrases(count, 16, "/")
    write_parquet(pl.DataFrame({"id": np.arange(count), "url": urls}), directory / "input.parquet")


def db_benchmark(rows: int, directory: Path) -> None:
    """The shapes of H2O's db-benchmark: keys with 100 values or 100 rows each, and joins where nine keys in ten match."""

    def label(numbers: np.ndarray, digits: int = 0) -> pl.Series:
        return "id" + pl.Series(numbers).cast(pl.String).str.zfill(digits)

    def some(most: int) -> np.ndarray:
        return RANDOM.integers(1, most + 1, rows)

    def side(count: int, sizes: list[int], value: str, shift: float) -> pl.DataFrame:
        numbers = [RANDOM.permutation(np.resize(np.arange(size) + int(size * shift), count)) for size in sizes]
        columns = {f"id{place + 1}": keys for place, keys in enumerate(numbers)}
        columns |= {f"id{place + 4}": label(keys) for place, keys in enumerate(numbers)}
        return pl.DataFrame(columns | {value: RANDOM.uniform(0, 100, count)})

    many = rows // 100 + 1
    # Fewer in a small table, so that a pair of keys still has rows enough for a correlation.
    few = min(100, int(many**0.5))
    texts = {"id1": label(some(few), 3), "id2": label(some(few), 3), "id3": label(some(many), 10)}
    numbers = {"id4": some(few), "id5": some(few), "id6": some(many), "v1": some(5), "v2": some(15)}
    write_parquet(pl.DataFrame(texts | numbers | {"v3": RANDOM.uniform(0, 100, rows)}), directory / "groups.parquet")

    sizes = [10, rows // 1_000 + 1, rows]
    write_parquet(side(rows, sizes, "v1", 0), directory / "left.parquet")
    for place, name in enumerate(["small", "medium", "big"]):
        write_parquet(side(sizes[place], sizes[: place + 1], "v2", 0.1), directory / f"{name}.parquet")


def small_files(rows: int, directory: Path) -> None:
    each = rows * 2 // 5 // SMALL_FILES + 1
    for number, part in enumerate(order_table(each * SMALL_FILES).iter_slices(each)):
        part.write_csv(directory / f"{number:04}.csv", datetime_format=ISO_8601)
        write_parquet(part, directory / f"{number:04}.parquet")


def tpch(rows: int, directory: Path) -> None:
    """ROWS is the number of line items. The generator is installed beside the interpreter."""
    options = [f"--scale-factor={rows / 6_000_000}", f"--output-dir={directory}"]
    subprocess.run([Path(sys.executable).parent / "tpchgen-cli", "parquet", "--quiet", *options], check=True)


def star(rows: int, directory: Path) -> None:
    """ROWS is the number of sales. They are in order of their days."""

    def named(word: str, numbers: np.ndarray) -> pl.Series:
        return word + pl.Series(numbers).cast(pl.String)

    def some(most: int, count: int) -> np.ndarray:
        return RANDOM.integers(0, most, count)

    products, customers, returns = rows // 50 + 1, customer_count(rows), rows // 30 + 1
    calendar = pl.Series(np.arange("2024-01-01", "2025-01-01", dtype="datetime64[D]"))
    sold = some(products, rows)
    tables = {
        "sales": {
            "sale_id": np.arange(rows),
            "day": calendar.gather(np.sort(some(366, rows))),
            "store_id": some(1_000, rows),
            "product_id": sold,
            "sku": named("SKU-EUROPE-", sold + 100_000),
            "customer_id": some(customers, rows),
            "amount": RANDOM.integers(100, 100_000, rows),
        },
        "products": {
            "product_id": np.arange(products),
            "sku": named("SKU-EUROPE-", np.arange(products) + 100_000),
            "brand": named("brand ", some(100, products)),
            "category_id": some(200, products),
        },
        "customers": {
            "customer_id": np.arange(customers),
            "name": phrases(customers, 2, " "),
            "email": phrases(customers, 2, ".") + "@example.com",
            "segment": draw(SEGMENTS, customers),
            "born": some(60, customers) + 1945,
        },
        "categories": {
            "category_id": np.arange(200),
            "category": named("category ", np.arange(200)),
            "department": named("department ", np.arange(200) % 12),
        },
        "stores": {"store_id": np.arange(1_000), "city": named("city ", some(120, 1_000))},
        "cities": {"city": named("city ", np.arange(120)), "country": draw(COUNTRIES, 120)},
        "days": {"day": calendar, "month": calendar.dt.month(), "is_holiday": np.arange(366) % 30 == 7},
        "returns": {"sale_id": some(rows, returns), "reason": draw(["late", "broken", "unwanted"], returns)},
    }
    for name, columns in tables.items():
        write_parquet(pl.DataFrame(columns), directory / f"{name}.parquet")
    for name in ("sales", "products", "stores"):
        pl.DataFrame(tables[name]).write_csv(directory / f"{name}.csv")
    for (day,), part in pl.DataFrame(tables["sales"]).partition_by("day", as_dict=True, include_key=False).items():
        write_parquet(part, directory / "sales" / f"day={day}" / "part.parquet")


WRITERS: dict[str, Callable[[int, Path], None]] = {
    writer.__name__: writer
    for writer in (
        orders, histories, lake, wide_text, all_quoted, columns_200, keys, long_strings, db_benchmark,
        small_files, tpch, star, everyday,
    )
}

if __name__ == "__main__":
    WRITERS[sys.argv[1]](int(sys.argv[2]), Path(sys.argv[3]))
