"""Turns results into a Markdown table and a JSON file."""

import json
import os
import platform
import statistics
import subprocess
from datetime import date
from importlib.metadata import version
from pathlib import Path

from measure import BUILD, Measurement, Result


def cell(measurement: Measurement, *, named: bool) -> str:
    seconds = measurement.seconds
    time = f"{seconds * 1000:.2f} ms" if seconds < 0.01 else f"{seconds:.3f} s"
    return f"{f'{measurement.engine}: ' if named else ''}{time}, {measurement.mib:,.0f} MiB"


def table(results: list[Result]) -> str:
    """The header names the engines if every row has the same ones. Otherwise each cell names its own."""
    lineups = {tuple(one.engine for one in (result.subject, *result.peers)) for result in results}
    mixed = len(lineups) > 1
    rows = [["Workload", *(["Measured", "Against"] if mixed else lineups.pop()), "Time ratio", "Memory ratio", "Serial share"]]
    rows.append(["-"] * len(rows[0]))
    for result in results:
        cells = [cell(one, named=mixed) for one in (result.subject, *result.peers)]
        serial = "" if result.subject.serial_share is None else f"{result.subject.serial_share:.0%}"
        rows.append([result.workload, *cells, f"{result.time_ratio:.2f}", f"{result.memory_ratio:.2f}", serial])

    lines = [f"| {' | '.join(row)} |" for row in rows]
    if not mixed:
        ratios = [result.time_ratio for result in results]
        lines += ["", f"Time ratios: geometric mean {statistics.geometric_mean(ratios):.2f}, worst {max(ratios):.2f}."]
    return "\n".join(lines)


def figures(result: Result) -> dict[str, object]:
    return {
        "workload": result.workload,
        "engines": {
            one.engine: {"seconds": one.seconds, "times": one.times, "mib": one.mib}
            for one in (result.subject, *result.peers)
        },
        "fastest_peer": result.fastest_peer.engine,
        "time_ratio": result.time_ratio,
        "memory_ratio": result.memory_ratio,
        "serial_share": result.subject.serial_share,
    }


def processor() -> str:
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.exists() else []
    return next((line.split(":", 1)[1].strip() for line in lines if line.startswith("model name")), platform.machine())


def save(suite: str, content: dict[str, object]) -> None:
    setting = {
        "date": date.today().isoformat(),
        "system": platform.system(),
        "processor": processor(),
        "cores": os.cpu_count(),
        "memory_gib": round(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30),
        "php": subprocess.check_output(["php", "-r", "echo PHP_VERSION;"], text=True),
        "polars": version("polars"),
        "duckdb": version("duckdb"),
    }
    path = BUILD / "bench" / f"{suite}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"suite": suite, "setting": setting, **content}, indent=2) + "\n")
