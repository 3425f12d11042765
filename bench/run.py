#!/usr/bin/env python3
"""Measures Flow Native beside its peers. `make bench BENCH="core php --runs 5"` sets it up and calls it.

Every run is a fresh process, the engines take turns, and the median time counts. A time leaves out starting the
process; memory is the highest peak of the whole process. The run stops if two engines write different rows.

Each suite prints a Markdown table and saves build/bench/SUITE.json. Inputs are kept in the system's temp directory.
The suites sources, postgres, stores, spark, pdo, excel, xml, delta, convert, limits and libraries are scripts with their own methods; their JSON holds what they printed.
"""

import argparse
import subprocess
import sys

import report
from measure import HERE
from suites import SUITES, Options

SCRIPTS = {name: f"{name}.py" for name in ("sources", "postgres", "stores", "spark", "pdo", "excel", "delta", "convert", "limits", "libraries")}
# A script called xml.py would hide the standard library's module.
SCRIPTS["xml"] = "xml_feed.py"


def run_script(suite: str, rows: int | None, runs: int) -> bool:
    """Returns whether the script's own checks passed."""
    command = [sys.executable, "-u", str(HERE / SCRIPTS[suite]), f"--runs={runs}"]
    if rows is not None:
        command.append(f"--rows={rows}")

    process = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    print(f"\n## {suite}\n\n{process.stdout}", end="", flush=True)
    report.save(suite, {"runs": runs, "passed": process.returncode == 0, "output": process.stdout})
    return process.returncode == 0


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> None:
    names = [*SUITES, *SCRIPTS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="*", default=["core"], help=f"{', '.join(names)} or all (default core)")
    parser.add_argument("--rows", type=positive, help="default 3,000,000, in tpch and star 6,000,000, in everyday 1,000,000, as N is in scaling and budget")
    parser.add_argument("--runs", type=positive, default=3, help="on each engine (default 3)")
    parser.add_argument("--only", action="append", default=[], metavar="WORKLOAD", help="repeatable; saves no JSON")
    arguments = parser.parse_intermixed_args()

    if unknown := set(arguments.suites) - {*names, "all"}:
        parser.error(f"no suite is called {', '.join(sorted(unknown))}. Choose from {', '.join(names)} or all.")

    passed = True
    for name in names if "all" in arguments.suites else arguments.suites:
        if name in SCRIPTS:
            passed &= run_script(name, arguments.rows, arguments.runs)
            continue

        suite, default_rows = SUITES[name]
        options = Options(arguments.rows or default_rows, arguments.runs, arguments.only)
        results = list(suite(options))
        if not results:
            parser.error(f"the suite {name} has no workload called {' or '.join(options.only)}")

        print(f"\n## {name}: {options.rows:,} rows, median of {options.runs}\n\n{report.table(results)}", flush=True)
        if not options.only:
            figures = [report.figures(result) for result in results]
            report.save(name, {"rows": options.rows, "runs": options.runs, "results": figures})

    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
