#!/usr/bin/env python3
"""Loads a CSV file into SQLite, PostgreSQL and MariaDB with to_pdo() and with a hand-written multi-row insert.

The insert by hand has one transaction and one prepared statement of 1,000 rows. It is timed with its fgetcsv(), and
again with the rows parsed beforehand, which leaves only the insert; to_pdo() always has the file to read as well.
Each time is the median of several runs, and all must leave the same table. The servers are started here, in temporary
directories and on sockets only, with their default settings.

Needs Linux and `make build`.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from contextlib import contextmanager

import postgres
from postgres import HERE

JOBS = ("flow", "hand", "held")


@contextmanager
def mariadb():
    """Yields the socket. Without accounts it needs no system tables, and a directory is a database."""
    program = shutil.which("mariadbd", path=f"{os.environ['PATH']}:/usr/sbin")
    with tempfile.TemporaryDirectory(prefix="flow-mariadb-", dir="/tmp") as directory:
        os.makedirs(f"{directory}/data/flow")
        places = [f"--datadir={directory}/data", f"--socket={directory}/socket", f"--tmpdir={directory}"]
        settings = ["--user=root", "--skip-networking", "--skip-grant-tables", "--character-set-server=utf8mb4"]
        command = [program or sys.exit("mariadbd is missing. Run make setup."), "--no-defaults", *places, *settings]
        with subprocess.Popen([*command, "--innodb-stats-persistent=0"], stderr=subprocess.PIPE, text=True) as process:
            try:
                if not any("ready for connections" in line for line in process.stderr):
                    sys.exit("MariaDB did not start.")
                yield f"{directory}/socket"
            finally:
                process.kill()


def load(dsn, user, path, job):
    php = ["php", "-d", "memory_limit=-1", "-d", f"extension={HERE.parent}/build/flow_php.so"]
    return json.loads(postgres.output([*php, HERE / "pdo.php", dsn, user, path, job]))


def compare(name, dsn, user, path, count, runs):
    rounds = [{job: load(dsn, user, path, job) for job in JOBS} for _ in range(runs)]
    tables = {(result["rows"], result["hash"]) for results in rounds for result in results.values()}
    if len(tables) != 1 or tables.pop()[0] != count:
        sys.exit(f"The loads into {name} did not all give the table of the file.")

    flow, hand, held = (statistics.median(results[job]["seconds"] for results in rounds) for job in JOBS)
    mib = max(results["flow"]["mib"] for results in rounds)
    print(f"| {name} | {flow:.2f} s | {hand:.2f} s | {flow / hand:.2f} | {held:.2f} s | {flow / held:.2f} | {mib:.0f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=500_000, help="rows to load")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()

    with postgres.server() as directory, mariadb() as socket:
        path = f"{directory}/orders.csv"
        postgres.write_orders(path, arguments.rows)
        print(f"| {arguments.rows:,} rows | to_pdo() | By hand | Ratio | Insert alone | Ratio | Peak MiB of to_pdo() |")
        print("|-|-:|-:|-:|-:|-:|-:|")
        for name, dsn, user in [
            ("SQLite", f"sqlite:{directory}/orders.sqlite", ""),
            ("PostgreSQL", f"pgsql:host={directory};port=5432;dbname=postgres", "flow"),
            ("MariaDB", f"mysql:unix_socket={socket};dbname=flow;charset=utf8mb4", "root"),
        ]:
            compare(name, dsn, user, path, arguments.rows, arguments.runs)


if __name__ == "__main__":
    main()
