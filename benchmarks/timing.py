"""Times whole processes, and writes the invented logs that they read."""

import compileall
import os
import statistics
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

ROOT = Path(__file__).resolve().parent.parent
PRODUCT = [sys.executable, "-m", "generator"]
ENVIRONMENT = os.environ | {
    "PYTHONPATH": str(ROOT),
    "DO_NOT_TRACK": "1",
    "ITERATIVE_DO_NOT_TRACK": "1",
    "MPLBACKEND": "Agg",
}


@dataclass(frozen=True)
class Timing:
    seconds: float
    mebibytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.mebibytes:,.0f} MiB"


def compile_product():
    compileall.compile_dir(ROOT / "generator", quiet=1)


def seconds_of(command, folder, watch=None):
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        if watch:
            threading.Thread(target=watch, args=[process], daemon=True).start()
        errors = process.stderr.read()
    # 1 is a broken limit, which is a result like any other.
    if process.returncode and (process.returncode > 1 or errors):
        raise RuntimeError(errors.decode())
    return time.perf_counter() - start


def timed(command, folder, runs=5, before=lambda: None):
    """The median time of `runs`, after one that warms the disk cache and measures memory."""

    def run(watch=None):
        before()
        return seconds_of(command, folder, watch)

    peaks = {}

    def watch(process):
        # The peak of each process in the tree, added up: the chart engine counts too. Linux only.
        while process.returncode is None:
            with suppress(OSError, IndexError):
                for pid in [process.pid, *Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()]:
                    peaks[pid] = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
            time.sleep(0.005)

    run(watch)
    return Timing(statistics.median(run() for _ in range(runs)), sum(peaks.values()))


def invented_log(rows, seed=0):
    random = np.random.default_rng(seed)
    probability = random.beta(1, 4, rows)
    return pa.table(
        {
            "date": np.datetime64("2023-01-01") + random.integers(0, 730, rows),
            "actual": (random.random(rows) < probability).astype(int),
            "probability": probability,
            "region": pa.array(["north", "south", "east", "west"]).take(random.integers(0, 4, rows)),
        }
    )


def save(table, path):
    if path.suffix == ".parquet":
        parquet.write_table(table, path)
    else:
        csv.write_csv(table, path, csv.WriteOptions(quoting_style="none"))
    return path
