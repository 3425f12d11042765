"""Runs engines in child processes and compares what they write.

On Linux a child's peak memory starts at that of its parent. So this process imports no data library, and making
inputs and reading results happen in children too.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent / "build"
MAXRSS_PER_MIB = 1024 * 1024 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Engine:
    """A command that takes WORKLOAD DATA OUT, writes its result under OUT and prints the seconds that it took."""

    name: str
    command: list[str]
    environment: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Measurement:
    engine: str
    times: list[float]
    mib: float
    # The share of the time in which one thread worked alone, if in the rest all did. None with one thread.
    serial_share: float | None

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)


@dataclass(frozen=True)
class Result:
    workload: str
    subject: Measurement
    peers: list[Measurement]

    @property
    def fastest_peer(self) -> Measurement:
        return min(self.peers, key=lambda peer: peer.seconds)

    @property
    def time_ratio(self) -> float:
        return self.subject.seconds / self.fastest_peer.seconds

    @property
    def memory_ratio(self) -> float:
        return self.subject.mib / self.fastest_peer.mib


def python(script: str, *arguments: object) -> list[str]:
    return [sys.executable, str(HERE / script), *map(str, arguments)]


def php(script: str, *, extension: bool) -> list[str]:
    loading = ["-d", f"extension={BUILD / 'flow_php.so'}"] if extension else []
    return ["php", "-d", "memory_limit=-1", *loading, str(HERE / "workloads" / script)]


def dataset(name: str, rows: int) -> Path:
    """Returns the directory of an input, which is made on first use."""
    directory = Path(tempfile.gettempdir()) / "flow-native-bench" / f"{name}-{rows}"
    if not directory.exists():
        print(f"writing {directory}", file=sys.stderr)
        directory.parent.mkdir(exist_ok=True)
        # Renamed when complete, so that an interrupted run leaves nothing that passes for the data.
        with tempfile.TemporaryDirectory(dir=directory.parent) as scratch:
            unfinished = Path(scratch) / name
            unfinished.mkdir()
            subprocess.run(python("datasets.py", name, rows, unfinished), check=True)
            unfinished.rename(directory)
    return directory


def run_once(engine: Engine, workload: str, data: Path, out: Path) -> tuple[float, float, float]:
    """Returns seconds, peak MiB, and how many threads were busy on average."""
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    command = [*engine.command, workload, str(data), str(out)]
    start = time.perf_counter()
    with subprocess.Popen(command, env=os.environ | engine.environment, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout is not None
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)

    try:
        if child.returncode == 0:
            seconds = float(printed)
            # Starting and ending the process keep one thread busy.
            working = usage.ru_utime + usage.ru_stime - (time.perf_counter() - start - seconds)
            return seconds, usage.ru_maxrss / MAXRSS_PER_MIB, working / seconds
    except ValueError:
        # A warning, such as that the extension did not load, makes the time worthless.
        pass
    sys.exit(f"{workload} failed on {engine.name} with status {child.returncode}:\n{printed}")


def succeeds(engine: Engine, workload: str, data: Path) -> bool:
    with tempfile.TemporaryDirectory(prefix="flow-native-bench-") as out:
        command = [*engine.command, workload, str(data), out]
        return subprocess.run(command, env=os.environ | engine.environment, capture_output=True).returncode == 0


def summary(engine: Engine, samples: tuple[tuple[float, float, float], ...]) -> Measurement:
    times, peaks, busy = zip(*samples)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    threads = min(int((os.environ | engine.environment).get("FLOW_THREADS", 0)) or cores, cores)
    share = min(max((threads - statistics.median(busy)) / (threads - 1), 0), 1) if threads > 1 else None
    return Measurement(engine.name, list(times), max(peaks), share)


def measure(workload: str, entrants: list[tuple[Engine, Path]], runs: int) -> list[Measurement]:
    """Times each engine on its input. Engines that read the same input must write the same rows."""
    print(f"running {workload}", file=sys.stderr)
    with tempfile.TemporaryDirectory(prefix="flow-native-bench-") as scratch:
        jobs = [(engine, data, Path(scratch) / str(index)) for index, (engine, data) in enumerate(entrants)]
        rounds = [[run_once(engine, workload, data, out) for engine, data, out in jobs] for _ in range(runs)]
        check = python("fingerprint.py", workload, *(out for _, _, out in jobs))
        fingerprints = subprocess.run(check, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()

    first: dict[Path, tuple[str, str]] = {}
    for (engine, data), fingerprint in zip(entrants, fingerprints, strict=True):
        other, expected = first.setdefault(data, (engine.name, fingerprint))
        if fingerprint != expected:
            sys.exit(f"{workload}: the results differ.\n{other}: {expected}\n{engine.name}: {fingerprint}")

    return [summary(engine, samples) for (engine, _), samples in zip(entrants, zip(*rounds))]
