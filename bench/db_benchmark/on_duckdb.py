"""on_duckdb.py QUESTION DATA OUT: runs one question of the db-benchmark, and prints its seconds."""

import sys
import time

import duckdb

question, data, out = sys.argv[1:]
GROUPS = f"'{data}/groups.parquet'"
KEYS = {"small": "id1 id4", "medium": "id1 id2 id4 id5", "big": "id1 id2 id3 id4 id5 id6"}


def group(keys: str, values: str) -> str:
    return f"SELECT {keys}, {values} FROM {GROUPS} GROUP BY {keys}"


def join(right: str, key: str, kind: str) -> str:
    columns = ", ".join(f"r.{name} right_{name}" for name in [*KEYS[right].split(), "v2"] if name != key)
    return f"SELECT l.*, {columns} FROM '{data}/left.parquet' l {kind} JOIN '{data}/{right}.parquet' r USING ({key})"


QUESTIONS = {
    "sum_by_text": group("id1", "sum(v1) v1_sum"),
    "sum_by_two_texts": group("id1, id2", "sum(v1) v1_sum"),
    "sum_mean_by_many_texts": group("id3", "sum(v1) v1_sum, avg(v3) v3_avg"),
    "means_by_number": group("id4", "avg(v1) v1_avg, avg(v2) v2_avg, avg(v3) v3_avg"),
    "sums_by_many_numbers": group("id6", "sum(v1) v1_sum, sum(v2) v2_sum, sum(v3) v3_sum"),
    "median_deviation": group("id4, id5", "median(v3) v3_median, stddev(v3) v3_stddev"),
    "range_by_many_texts": group("id3", "max(v1) - min(v2) spread"),
    "largest_two": f"SELECT id6, v3 FROM {GROUPS} QUALIFY row_number() OVER (PARTITION BY id6 ORDER BY v3 DESC) <= 2",
    "regression": group("id2, id4", "pow(corr(v1, v2), 2) r2"),
    "six_keys": group("id1, id2, id3, id4, id5, id6", "sum(v3) v3_sum, count(v1) v1_count"),
    "join_small": join("small", "id1", "INNER"),
    "join_medium": join("medium", "id2", "INNER"),
    "join_medium_left": join("medium", "id2", "LEFT"),
    "join_medium_text": join("medium", "id5", "INNER"),
    "join_big": join("big", "id3", "INNER"),
}

database = duckdb.connect().execute("SET enable_progress_bar = false")

start = time.perf_counter()
database.execute(f"COPY ({QUESTIONS[question]}) TO '{out}/result.parquet' (COMPRESSION snappy)")
print(time.perf_counter() - start)
