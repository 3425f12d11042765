"""on_duckdb.py WORKLOAD DATA OUT: runs one workload and prints its seconds."""

import os
import sys
import time

import duckdb

workload, data, out = sys.argv[1:]
ORDERS_CSV, ORDERS = f"'{data}/orders.csv'", f"'{data}/orders.parquet'"
INPUT_CSV, INPUT = f"'{data}/input.csv'", f"'{data}/input.parquet'"
LAKE = f"read_parquet('{data}/*/*/*.parquet', hive_partitioning = true, hive_types_autocast = false)"
TO_CSV, TO_PARQUET = f"'{out}/result.csv'", f"'{out}/result.parquet' (COMPRESSION snappy)"
TO_LAKE = f"'{out}/lake' (FORMAT parquet, COMPRESSION snappy, PARTITION_BY country)"


def totals(source: str, keys: str) -> str:
    return f"SELECT {keys}, sum(total) AS total_sum FROM {source} GROUP BY {keys}"


WORKLOADS = {
    "csv_aggregate": (totals(f"{ORDERS_CSV} WHERE status = 'paid'", "country") + " ORDER BY 2 DESC LIMIT 10", TO_CSV),
    "csv_to_lake": (f"FROM {ORDERS_CSV}", TO_LAKE),
    "parquet_to_csv": (f"FROM {ORDERS}", TO_CSV),
    "lake_pruned": (totals(f"{LAKE} WHERE day = '2024-06-01'", "country"), TO_CSV),
    "group_many": (
        f"SELECT customer_id, sum(total) AS total_sum, max(quantity) AS quantity_max FROM {ORDERS} GROUP BY 1",
        TO_PARQUET,
    ),
    "join": (totals(f"{ORDERS} JOIN '{data}/customers.parquet' ON customer_id = cid", "segment"), TO_CSV),
    "sort": (f"FROM {ORDERS} ORDER BY sku, total DESC", TO_PARQUET),
    "wide_text": (f"FROM {INPUT_CSV}", TO_PARQUET),
    "all_quoted": (f"FROM {ORDERS_CSV}", TO_PARQUET),
    "columns_200_csv": (f"FROM {INPUT_CSV}", TO_PARQUET),
    "columns_200_parquet": (f"FROM {INPUT}", TO_CSV),
    "string_keys": (totals(INPUT, "email"), TO_PARQUET),
    "two_column_keys": (totals(INPUT, "country, shop"), TO_PARQUET),
    "skewed_keys": (totals(INPUT, "page"), TO_PARQUET),
    "string_join": (totals(f"{INPUT} JOIN '{data}/accounts.parquet' ON email = address", "segment"), TO_CSV),
    "long_string_sort": (f"FROM {INPUT} ORDER BY url", TO_PARQUET),
    "distinct_keys": (f"SELECT DISTINCT email, country FROM {INPUT}", TO_PARQUET),
    "count_distinct": (f"SELECT country, count(DISTINCT shop) AS shops FROM {INPUT} GROUP BY 1", TO_CSV),
    "window_rank": (
        f"SELECT id, customer_id, total, rank() OVER (PARTITION BY customer_id ORDER BY total) AS place FROM {ORDERS}",
        TO_PARQUET,
    ),
    "top_rows": (f"FROM {ORDERS} ORDER BY total DESC, id LIMIT 100", TO_CSV),
    "running_total": (
        f"SELECT id, sum(quantity) OVER (PARTITION BY country ORDER BY id)::BIGINT AS sold FROM {ORDERS}",
        TO_PARQUET,
    ),
    "median": (f"SELECT country, median(quantity * total) AS value_median FROM {ORDERS} GROUP BY 1", TO_CSV),
    "quantile": (f"SELECT country, quantile_cont(quantity * total, 0.95) AS p95 FROM {ORDERS} GROUP BY 1", TO_CSV),
    "large_right_join": (totals(f"'{data}/customers.parquet' JOIN {ORDERS} ON cid = customer_id", "segment"), TO_CSV),
    "as_of_join": (
        f"""SELECT country, sum(cents * quantity) AS revenue FROM {ORDERS} AS orders
        ASOF LEFT JOIN '{data}/prices.parquet' AS prices ON orders.sku = prices.sku AND created_at >= valid_from GROUP BY 1""",
        TO_CSV,
    ),
    "range_join": (
        totals(f"{ORDERS} JOIN '{data}/ranges.parquet' ON customer_id >= low AND customer_id < high", "segment"),
        TO_CSV,
    ),
    "except": (f"SELECT id, sku, total FROM {ORDERS} EXCEPT SELECT id, sku, total FROM '{data}/changed.parquet'", TO_PARQUET),
    "regex_replace": (f"SELECT id, regexp_replace(sku, '[0-3]+', '#', 'g') AS sku FROM {ORDERS}", TO_PARQUET),
    "small_csv_files": (totals(f"'{data}/*.csv'", "country"), TO_CSV),
    "small_parquet_files": (totals(f"'{data}/*.parquet'", "country"), TO_CSV),
}

query, target = WORKLOADS[workload]
database = duckdb.connect()
# The progress bar goes to standard output.
database.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
if limit := os.environ.get("BENCH_MEMORY_LIMIT"):
    database.execute(f"SET memory_limit = '{limit}'; SET temp_directory = '{out}/spill'")

start = time.perf_counter()
database.execute(f"COPY ({query}) TO {target}")
print(time.perf_counter() - start)
