"""on_polars.py WORKLOAD DATA OUT: runs one workload and prints its seconds."""

import sys
import time
from collections.abc import Callable

import polars as pl

workload, data, out = sys.argv[1:]
TOTAL = pl.col("total").sum().alias("total_sum")


def csv(name: str) -> pl.LazyFrame:
    return pl.scan_csv(f"{data}/{name}.csv")


def orders_csv(name: str = "orders") -> pl.LazyFrame:
    return pl.scan_csv(f"{data}/{name}.csv", schema_overrides={"created_at": pl.Datetime("us", "UTC")})


def parquet(name: str) -> pl.LazyFrame:
    return pl.scan_parquet(f"{data}/{name}.parquet")


def lake() -> pl.LazyFrame:
    return pl.scan_parquet(data, hive_partitioning=True, hive_schema={"day": pl.String, "country": pl.String})


def totals(frame: pl.LazyFrame, *keys: str) -> pl.LazyFrame:
    return frame.group_by(*keys).agg(TOTAL)


def to_csv(frame: pl.LazyFrame) -> None:
    frame.sink_csv(f"{out}/result.csv", datetime_format="%Y-%m-%dT%H:%M:%S%:z")


def to_parquet(frame: pl.LazyFrame) -> None:
    frame.sink_parquet(f"{out}/result.parquet", compression="snappy")


WORKLOADS: dict[str, Callable[[], object]] = {
    "csv_aggregate": lambda: to_csv(
        totals(orders_csv().filter(pl.col("status") == "paid"), "country").sort("total_sum", descending=True).head(10)
    ),
    "csv_to_lake": lambda: orders_csv().sink_parquet(
        pl.PartitionBy(f"{out}/lake", key="country", include_key=False), compression="snappy", mkdir=True
    ),
    "parquet_to_csv": lambda: to_csv(parquet("orders")),
    "lake_pruned": lambda: to_csv(totals(lake().filter(pl.col("day") == "2024-06-01"), "country")),
    "group_many": lambda: to_parquet(
        parquet("orders").group_by("customer_id").agg(TOTAL, quantity_max=pl.col("quantity").max())
    ),
    "join": lambda: to_csv(
        totals(parquet("orders").join(parquet("customers"), left_on="customer_id", right_on="cid"), "segment")
    ),
    "sort": lambda: to_parquet(parquet("orders").sort("sku", "total", descending=[False, True])),
    "wide_text": lambda: to_parquet(csv("input")),
    "all_quoted": lambda: to_parquet(orders_csv()),
    "columns_200_csv": lambda: to_parquet(csv("input")),
    "columns_200_parquet": lambda: to_csv(parquet("input")),
    "string_keys": lambda: to_parquet(totals(parquet("input"), "email")),
    "two_column_keys": lambda: to_parquet(totals(parquet("input"), "country", "shop")),
    "skewed_keys": lambda: to_parquet(totals(parquet("input"), "page")),
    "string_join": lambda: to_csv(
        totals(parquet("input").join(parquet("accounts"), left_on="email", right_on="address"), "segment")
    ),
    "long_string_sort": lambda: to_parquet(parquet("input").sort("url")),
    "distinct_keys": lambda: to_parquet(parquet("input").select("email", "country").unique()),
    "count_distinct": lambda: to_csv(parquet("input").group_by("country").agg(shops=pl.col("shop").n_unique())),
    "window_rank": lambda: to_parquet(
        parquet("orders").select("id", "customer_id", "total", place=pl.col("total").rank("min").over("customer_id"))
    ),
    "top_rows": lambda: to_csv(parquet("orders").sort("total", "id", descending=[True, False]).head(100)),
    "running_total": lambda: to_parquet(
        parquet("orders").select("id", sold=pl.col("quantity").cum_sum().over("country", order_by="id"))
    ),
    "median": lambda: to_csv(
        parquet("orders").group_by("country").agg(value_median=(pl.col("quantity") * pl.col("total")).median())
    ),
    "quantile": lambda: to_csv(
        parquet("orders").group_by("country").agg(p95=(pl.col("quantity") * pl.col("total")).quantile(0.95, "linear"))
    ),
    "large_right_join": lambda: to_csv(
        totals(parquet("customers").join(parquet("orders"), left_on="cid", right_on="customer_id"), "segment")
    ),
    # The orders are stored in order of time, which Polars relies on and the others do not.
    "as_of_join": lambda: to_csv(
        parquet("orders")
        .join_asof(parquet("prices").sort("valid_from"), left_on="created_at", right_on="valid_from", by="sku", check_sortedness=False)
        .group_by("country")
        .agg(revenue=(pl.col("cents") * pl.col("quantity")).sum())
    ),
    "range_join": lambda: to_csv(
        totals(
            parquet("orders").join_where(parquet("ranges"), pl.col("customer_id") >= pl.col("low"), pl.col("customer_id") < pl.col("high")),
            "segment",
        )
    ),
    "except": lambda: to_parquet(
        parquet("orders")
        .select("id", "sku", "total")
        .join(parquet("changed"), on=["id", "sku", "total"], how="anti", nulls_equal=True)
        .unique()
    ),
    "regex_replace": lambda: to_parquet(parquet("orders").select("id", pl.col("sku").str.replace_all("[0-3]+", "#"))),
    "small_csv_files": lambda: to_csv(totals(orders_csv("*"), "country")),
    "small_parquet_files": lambda: to_csv(totals(parquet("*"), "country")),
}

start = time.perf_counter()
WORKLOADS[workload]()
print(time.perf_counter() - start)
