"""Which workloads each suite runs, on which inputs and engines."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from everyday.peers import SQL as EVERYDAY
from joins.peers import queries
from measure import Engine, Result, dataset, measure, php, python, succeeds

FLOW = Engine("Flow Native", php("flow.php", extension=True))
FLOW_IN_PHP = Engine("Flow Native, no extension", php("flow.php", extension=False))
LOOP = Engine("PHP loop", php("loops.php", extension=False))
POLARS = Engine("Polars", python("workloads/on_polars.py"))
DUCKDB = Engine("DuckDB", python("workloads/on_duckdb.py"))

CORE = ["csv_aggregate", "csv_to_lake", "parquet_to_csv", "lake_pruned", "group_many", "join", "sort"]
CSV = ["csv_aggregate", "csv_to_lake", "parquet_to_csv"]

# Each workload with its data set.
SHAPES = {
    "wide_text": "wide_text",
    "all_quoted": "all_quoted",
    "columns_200_csv": "columns_200",
    "columns_200_parquet": "columns_200",
    "string_keys": "keys",
    "two_column_keys": "keys",
    "skewed_keys": "keys",
    "string_join": "keys",
    "long_string_sort": "long_strings",
    "distinct_keys": "keys",
    "count_distinct": "keys",
    "window_rank": "orders",
    "running_total": "orders",
    "top_rows": "orders",
    "median": "orders",
    "quantile": "orders",
    "large_right_join": "orders",
    "as_of_join": "histories",
    "range_join": "histories",
    "except": "histories",
    "regex_replace": "orders",
    "small_csv_files": "small_files",
    "small_parquet_files": "small_files",
}

DB_BENCHMARK = [
    "sum_by_text",
    "sum_by_two_texts",
    "sum_mean_by_many_texts",
    "means_by_number",
    "sums_by_many_numbers",
    "median_deviation",
    "range_by_many_texts",
    "largest_two",
    "regression",
    "six_keys",
    "join_small",
    "join_medium",
    "join_medium_left",
    "join_medium_text",
    "join_big",
]


@dataclass(frozen=True)
class Options:
    rows: int
    runs: int
    only: list[str]

    def chosen(self, *workloads: str) -> list[str]:
        return [workload for workload in workloads if not self.only or workload in self.only]


def race(workload: str, data: str, engines: list[Engine], options: Options) -> Result:
    """The first engine against the others."""
    directory = dataset(data, options.rows)
    subject, *peers = measure(workload, [(engine, directory) for engine in engines], options.runs)
    return Result(workload, subject, peers)


def core(options: Options) -> Iterator[Result]:
    for workload in options.chosen(*CORE):
        yield race(workload, "lake" if workload == "lake_pruned" else "orders", [FLOW, POLARS, DUCKDB], options)


def against_php(options: Options) -> Iterator[Result]:
    counted = {"BENCH_ROWS": str(options.rows // 3)}
    backends = [
        Engine(name, php("warm.php", extension=True), {"BENCH_BACKEND": name}) for name in ("RustBackend", "PhpBackend")
    ]
    engines = {
        "rows_to_php": [FLOW, LOOP],
        "rows_from_php": [Engine(engine.name, engine.command, counted) for engine in (FLOW, LOOP)],
        "csv_aggregate": [FLOW_IN_PHP, LOOP],
        "warm_100_rows": backends,
    }
    for workload in options.chosen(*engines):
        yield race(workload, "orders", engines[workload], options)


def shapes(options: Options) -> Iterator[Result]:
    for workload in options.chosen(*SHAPES):
        yield race(workload, SHAPES[workload], [FLOW, POLARS, DUCKDB], options)


def joins(suite: str, peers: list[str]) -> Callable[[Options], Iterator[Result]]:
    engines = [Engine(FLOW.name, php("../joins/flow.php", extension=True))]
    engines += [Engine(peer, python("joins/peers.py", peer.lower())) for peer in peers]
    return lambda options: (race(query, suite, engines, options) for query in options.chosen(*queries(suite)))


def everyday(options: Options) -> Iterator[Result]:
    engines = [Engine(FLOW.name, php("../everyday/flow.php", extension=True))]
    engines += [Engine(peer.name, python("everyday/peers.py", peer.name.lower())) for peer in (POLARS, DUCKDB)]
    for job in options.chosen(*EVERYDAY):
        yield race(job, "everyday", engines, options)


def scaling(options: Options) -> Iterator[Result]:
    """Both ratios are the slower over the faster: the gain from a second thread, and the cost of ten times the rows."""
    one = Engine("1 thread, 10 N", FLOW.command, {"FLOW_THREADS": "1"})
    two = Engine("2 threads, 10 N", FLOW.command, {"FLOW_THREADS": "2"})
    short = Engine("2 threads, N", FLOW.command, two.environment)

    for workload in options.chosen(*CSV, "group_many", "join", "sort"):
        small, large = dataset("orders", options.rows), dataset("orders", 10 * options.rows)
        alone = [(one, large)] if workload in CSV else []
        on_large, on_small, *on_one = measure(workload, [(two, large), (short, small), *alone], options.runs)
        if on_one:
            yield Result(f"{workload}, threads", on_one[0], [on_large])
        yield Result(f"{workload}, rows", on_large, [on_small])


def db_benchmark(options: Options) -> Iterator[Result]:
    engines = [Engine(FLOW.name, php("../db_benchmark/flow.php", extension=True))]
    engines += [Engine(peer.name, python(f"db_benchmark/on_{peer.name.lower()}.py")) for peer in (POLARS, DUCKDB)]
    for question in options.chosen(*DB_BENCHMARK):
        yield race(question, "db_benchmark", engines, options)


def budget(options: Options) -> Iterator[Result]:
    tight = Engine("64M budget", FLOW.command, {"FLOW_MAX_MEMORY": "64M"})
    # Even the default budget makes a large sort spill.
    ample = Engine("ample budget", FLOW.command, {"FLOW_MAX_MEMORY": "1000000M"})
    duckdb = Engine("DuckDB, 64M limit", DUCKDB.command, {"BENCH_MEMORY_LIMIT": "64MB"})

    for workload in options.chosen("sort", "join", "group_many"):
        for label, rows in (("N", options.rows), ("10 N", 10 * options.rows)):
            data = dataset("orders", rows)
            engines = [tight, ample, *([duckdb] if succeeds(duckdb, workload, data) else [])]
            subject, on_ample, *on_duckdb = measure(workload, [(engine, data) for engine in engines], options.runs)
            yield Result(f"{workload}, {label}{'' if on_duckdb else ' (DuckDB fails)'}", subject, [on_ample])
            if on_duckdb:
                yield Result(f"{workload}, {label}, beside DuckDB", subject, on_duckdb)


# Each suite with its default row count.
SUITES: dict[str, tuple[Callable[[Options], Iterator[Result]], int]] = {
    "core": (core, 3_000_000),
    "php": (against_php, 3_000_000),
    "shapes": (shapes, 3_000_000),
    "tpch": (joins("tpch", [DUCKDB.name]), 6_000_000),
    "star": (joins("star", [POLARS.name, DUCKDB.name]), 6_000_000),
    "everyday": (everyday, 1_000_000),
    "scaling": (scaling, 1_000_000),
    "db_benchmark": (db_benchmark, 5_000_000),
    "budget": (budget, 1_000_000),
}
