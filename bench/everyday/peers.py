"""peers.py ENGINE JOB DATA OUT: runs one everyday job on duckdb or polars, and prints its seconds."""

import sys
import time

TOTALS = "SELECT town, service, sum(fee) fee_sum, max(grams) grams_max FROM {} GROUP BY ALL"
SQL = {
    "decimal_commas": """SELECT strftime(day, '%Y-%m') AS month, depot, sum(fee) fee_sum
        FROM read_csv('DATA/billing.csv', decimal_separator = ',', dateformat = '%d/%m/%Y') GROUP BY ALL""",
    "thousands_and_markers": """SELECT id, grams, insured, scanned FROM read_csv('DATA/insurance.csv', nullstr = 'N/A',
        thousands = ',', timestampformat = '%m/%d/%Y %I:%M %p', types = {insured: 'DOUBLE'})""",
    # The file has no byte in which the two encodings differ.
    "windows_1252": TOTALS.format("read_csv('DATA/legacy.csv', encoding = 'latin-1')"),
    "utf_16": TOTALS.format("read_csv('DATA/spreadsheet.csv', encoding = 'utf-16')"),
    "gzip_json_lines": TOTALS.format("'DATA/events.jsonl.gz'"),
    "json_array": TOTALS.format("'DATA/parcels.json'"),
    "archives_and_pivot": """PIVOT (FROM 'DATA/history/*.csv.gz' UNION ALL FROM 'DATA/parcels.parquet')
        ON service IN ('standard', 'express', 'locker', 'freight') USING sum(grams) GROUP BY depot""",
    "damaged_lines": """FROM read_csv('DATA/damaged.csv', header = true, store_rejects = true, columns = {
        id: 'BIGINT', depot: 'BIGINT', town: 'VARCHAR', service: 'VARCHAR', grams: 'BIGINT', fee: 'DOUBLE'})""",
    "nested_json": """SELECT id, town, stop.minutes
        FROM (SELECT id, recipient.address.town, unnest(stops) stop FROM 'DATA/routes.jsonl')""",
    "tidy_text": r"""SELECT id, lower(regexp_replace(trim(name), '\s+', ' ', 'g')) AS name, lower(trim(email)) email,
        regexp_replace(phone, '\D', '', 'g') phone FROM 'DATA/recipients.csv'""",
    "dates_and_lag": """SELECT id, depot, grams, strftime(moment, '%a, %d %b %Y %H:%M') AS "at",
        lag(grams) OVER (PARTITION BY depot ORDER BY moment) previous
        FROM (SELECT *, strptime("at", '%Y%m%d-%H%M%S') moment FROM 'DATA/scans.csv')""",
    "labels_to_json": "SELECT printf('%s-%09d', town, id) AS label, service, fee FROM 'DATA/parcels.parquet'",
    "to_gzip": "FROM 'DATA/parcels.parquet'",
}


def on_duckdb(job: str, data: str, out: str) -> float:
    import duckdb

    targets = {"labels_to_json": f"'{out}/result.json' (ARRAY true)", "to_gzip": f"'{out}/result.csv.gz'"}
    target = targets.get(job, f"'{out}/result.parquet'")
    database = duckdb.connect().execute("SET enable_progress_bar = false")
    start = time.perf_counter()
    database.execute(f"COPY ({SQL[job].replace('DATA', data)}) TO {target}")
    if job == "damaged_lines":
        database.execute(f"COPY reject_errors TO '{out}/rejects.csv'")
    return time.perf_counter() - start


def on_polars(job: str, data: str, out: str) -> float:
    import polars as pl
    from polars import col

    def totals(frame: pl.LazyFrame) -> pl.LazyFrame:
        return frame.group_by("town", "service").agg(fee_sum=col("fee").sum(), grams_max=col("grams").max())

    def damaged_lines() -> pl.LazyFrame:
        rows = pl.read_csv(f"{data}/damaged.csv", schema_overrides={"fee": pl.Float64}, ignore_errors=True)
        rows.filter(col("fee").is_null()).write_csv(f"{out}/rejects.csv")
        return rows.lazy().drop_nulls("fee")

    jobs = {
        "decimal_commas": lambda: pl.scan_csv(f"{data}/billing.csv", separator=";", decimal_comma=True)
        .group_by(col("day").str.to_date("%d/%m/%Y").dt.strftime("%Y-%m").alias("month"), "depot")
        .agg(fee_sum=col("fee").sum()),
        "thousands_and_markers": lambda: pl.scan_csv(f"{data}/insurance.csv", null_values="N/A").select(
            "id",
            "grams",
            col("insured").str.replace_all(",", "", literal=True).cast(pl.Float64),
            col("scanned").str.to_datetime("%m/%d/%Y %I:%M %p"),
        ),
        "windows_1252": lambda: totals(pl.read_csv(f"{data}/legacy.csv", encoding="cp1252").lazy()),
        "utf_16": lambda: totals(pl.read_csv(f"{data}/spreadsheet.csv", separator="\t", encoding="utf-16").lazy()),
        "gzip_json_lines": lambda: totals(pl.scan_ndjson(f"{data}/events.jsonl.gz")),
        "json_array": lambda: totals(pl.read_json(f"{data}/parcels.json").lazy()),
        "archives_and_pivot": lambda: pl.concat([pl.scan_csv(f"{data}/history/*.csv.gz"), pl.scan_parquet(f"{data}/parcels.parquet")])
        .group_by("depot", "service")
        .agg(col("grams").sum())
        .collect()
        .pivot("service", index="depot", values="grams")
        .lazy(),
        "damaged_lines": damaged_lines,
        "nested_json": lambda: pl.scan_ndjson(f"{data}/routes.jsonl")
        .explode("stops")
        .select("id", col("recipient").struct["address"].struct["town"], col("stops").struct["minutes"]),
        "tidy_text": lambda: pl.scan_csv(f"{data}/recipients.csv").with_columns(
            col("name").str.strip_chars().str.replace_all(r"\s+", " ").str.to_lowercase(),
            col("email").str.strip_chars().str.to_lowercase(),
            col("phone").str.replace_all(r"\D", ""),
        ),
        "dates_and_lag": lambda: pl.scan_csv(f"{data}/scans.csv")
        .with_columns(col("at").str.to_datetime("%Y%m%d-%H%M%S"))
        .with_columns(col("at").dt.strftime("%a, %d %b %Y %H:%M"), previous=col("grams").shift().over("depot", order_by="at")),
        "labels_to_json": lambda: pl.scan_parquet(f"{data}/parcels.parquet").select(
            pl.format("{}-{}", "town", col("id").cast(pl.String).str.zfill(9)).alias("label"), "service", "fee"
        ),
        "to_gzip": lambda: pl.scan_parquet(f"{data}/parcels.parquet"),
    }
    start = time.perf_counter()
    frame = jobs[job]()
    if job == "labels_to_json":
        frame.collect().write_json(f"{out}/result.json")
    elif job == "to_gzip":
        frame.sink_csv(f"{out}/result.csv.gz", compression="gzip")
    else:
        frame.sink_parquet(f"{out}/result.parquet", compression="snappy")
    return time.perf_counter() - start


if __name__ == "__main__":
    print({"duckdb": on_duckdb, "polars": on_polars}[sys.argv[1]](*sys.argv[2:]))
