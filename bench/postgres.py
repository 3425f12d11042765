#!/usr/bin/env python3
"""Loads a CSV file into PostgreSQL with the extension and with psql, and measures the memory of each database source.

Each load time is the best of several runs and covers the whole process. The server is started here, in a temporary
directory and on a socket only, with PostgreSQL's default settings.

Needs Linux and `make build`.
"""

import argparse
import csv
import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path

HERE = Path(__file__).resolve().parent
COLUMNS = "id bigint, customer text, amount float8, quantity bigint, paid boolean, ordered timestamptz, note text"
SOURCES = ["from_pgsql_cursor on pgsql"] + [
    f"{reader} on {driver}"
    for driver in ("pdo_pgsql", "pdo_sqlite")
    for reader in ("from_dbal_query", "from_dbal_limit_offset", "from_dbal_key_set_qb")
]


def program(name):
    """Debian keeps the server's programs off the PATH."""
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    return found or sys.exit(f"{name} is missing. Run make setup.")


def address(directory):
    return ["-h", directory, "-p", "5432", "-U", "flow", "-d", "postgres"]


@contextmanager
def server():
    """Yields the directory of the socket."""
    with tempfile.TemporaryDirectory(prefix="flow-postgres-", dir="/tmp") as directory:
        options = {"cwd": directory, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            shutil.chown(directory, "postgres")
            options |= {"user": "postgres", "group": "postgres", "extra_groups": []}

        data = ["-D", f"{directory}/data"]
        settings = ["-U", "flow", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([program("initdb"), *data, *settings], check=True, **options)
        listening = ["-k", directory, "-p", "5432", "--listen_addresses=", "--log_min_messages=panic"]
        process = subprocess.Popen([program("postgres"), *data, *listening], **options)
        try:
            while subprocess.run([program("pg_isready"), "-q", *address(directory)]).returncode != 0:
                if process.poll() is not None:
                    sys.exit("PostgreSQL did not start.")
                time.sleep(0.05)
            yield directory
        finally:
            process.send_signal(signal.SIGINT)
            process.wait()


def output(command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def psql(directory, sql):
    return output([program("psql"), "-XqAt", *address(directory), "-c", sql])


def flow(directory, job, table):
    extension = f"extension={HERE.parent}/build/flow_php.so"
    return output(["php", "-d", extension, HERE / "postgres.php", directory, job, table])


def copy(directory, table):
    psql(directory, f"\\copy {table} FROM '{directory}/{table}.csv' CSV HEADER")


def orders(count):
    chance = random.Random(1)
    for number in range(count):
        yield (
            number,
            f"customer {chance.randrange(50_000)}",
            chance.randrange(1_000_000) / 100,
            chance.randrange(1, 50),
            chance.choice(["true", "false"]),
            f"{datetime(2024, 1, 1) + timedelta(seconds=chance.randrange(31_000_000)):%Y-%m-%dT%H:%M:%S}+00:00",
            chance.choice([None, "gift", 'ring twice, ask for "Sam"', "leave at the door"]),
        )


def write_orders(path, count):
    with open(path, "w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(column.split()[0] for column in COLUMNS.split(", "))
        writer.writerows(orders(count))


def prepare(directory, table, count):
    """Writes the table's CSV file, and creates the table empty."""
    write_orders(f"{directory}/{table}.csv", count)
    psql(directory, f"CREATE TABLE {table} ({COLUMNS})")


def compare_loads(directory, count, runs):
    prepare(directory, "loaded", count)
    loads = {"psql": lambda: copy(directory, "loaded"), "flow": lambda: flow(directory, "load", "loaded")}
    seconds = {name: [] for name in loads}
    contents = set()
    for _ in range(runs):
        for name, load in loads.items():
            psql(directory, "TRUNCATE loaded")
            psql(directory, "CHECKPOINT")
            start = time.perf_counter()
            load()
            seconds[name].append(time.perf_counter() - start)
            contents.add(psql(directory, "SELECT count(*), sum(hashtext(loaded::text)) FROM loaded"))
    if len(contents) != 1:
        sys.exit("The two loads gave different tables.")

    ours, theirs = min(seconds["flow"]), min(seconds["psql"])
    print(f"Loading {count:,} rows: {ours:.2f} s, psql \\copy {theirs:.2f} s, ratio {ours / theirs:.2f}")


def compare_memory(directory, count):
    sizes = {"small": count, "large": 10 * count}
    for table, size in sizes.items():
        prepare(directory, table, size)
        copy(directory, table)
        psql(directory, f"ALTER TABLE {table} ADD PRIMARY KEY (id); ANALYZE {table}")
        with closing(sqlite3.connect(f"{directory}/orders.sqlite")) as database, database:
            database.execute(f"CREATE TABLE {table} ({COLUMNS}, PRIMARY KEY (id))")
            database.executemany(f"INSERT INTO {table} VALUES (?, ?, ?, ?, ?, ?, ?)", orders(size))

    print(f"\n{'Peak resident MiB':<38}{count:>12,}{10 * count:>12,}{'ratio':>8}")
    for source in SOURCES:
        small, large = (json.loads(flow(directory, source, table)) for table in sizes)
        if [small["rows"], large["rows"]] != list(sizes.values()):
            sys.exit(f"{source} read the wrong number of rows.")
        print(f"{source:<38}{small['mib']:>12.1f}{large['mib']:>12.1f}{large['mib'] / small['mib']:>8.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=2_000_000, help="rows to load")
    parser.add_argument("--source-rows", type=int, default=50_000, help="rows to read, and then ten times as many")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()

    with server() as directory:
        compare_loads(directory, arguments.rows, arguments.runs)
        compare_memory(directory, arguments.source_rows)


if __name__ == "__main__":
    main()
