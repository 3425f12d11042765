"""on_polars.py QUESTION DATA OUT: runs one question of the db-benchmark, and prints its seconds."""

import sys
import time

import polars as pl

question, data, out = sys.argv[1:]


def table(name: str) -> pl.LazyFrame:
    return pl.scan_parquet(f"{data}/{name}.parquet")


def group(keys: str, *values: pl.Expr) -> pl.LazyFrame:
    return table("groups").group_by(keys.split()).agg(*values)


def sums(*columns: str) -> pl.Expr:
    return pl.col(*columns).sum().name.suffix("_sum")


def means(*columns: str) -> pl.Expr:
    return pl.col(*columns).mean().name.suffix("_avg")


def join(right: str, key: str, kind: str) -> pl.LazyFrame:
    return table("left").join(table(right).select(key, pl.exclude(key).name.prefix("right_")), on=key, how=kind)


QUESTIONS = {
    "sum_by_text": lambda: group("id1", sums("v1")),
    "sum_by_two_texts": lambda: group("id1 id2", sums("v1")),
    "sum_mean_by_many_texts": lambda: group("id3", sums("v1"), means("v3")),
    "means_by_number": lambda: group("id4", means("v1", "v2", "v3")),
    "sums_by_many_numbers": lambda: group("id6", sums("v1", "v2", "v3")),
    "median_deviation": lambda: group("id4 id5", pl.median("v3").alias("v3_median"), pl.std("v3").alias("v3_stddev")),
    "range_by_many_texts": lambda: group("id3", (pl.max("v1") - pl.min("v2")).alias("spread")),
    "largest_two": lambda: group("id6", pl.col("v3").top_k(2)).explode("v3"),
    "regression": lambda: group("id2 id4", (pl.corr("v1", "v2") ** 2).alias("r2")),
    "six_keys": lambda: group("id1 id2 id3 id4 id5 id6", sums("v3"), pl.count("v1").alias("v1_count")),
    "join_small": lambda: join("small", "id1", "inner"),
    "join_medium": lambda: join("medium", "id2", "inner"),
    "join_medium_left": lambda: join("medium", "id2", "left"),
    "join_medium_text": lambda: join("medium", "id5", "inner"),
    "join_big": lambda: join("big", "id3", "inner"),
}

start = time.perf_counter()
QUESTIONS[question]().sink_parquet(f"{out}/result.parquet", compression="snappy")
print(time.perf_counter() - start)
