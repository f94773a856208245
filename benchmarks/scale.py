"""A large invented log, beside a bare GROUP BY of DuckDB's. Run: python -m benchmarks.scale [MILLIONS] [FORMAT] [FOLDER]

The files are kept if a folder is named. A hundred million rows take 1.0 GB as Parquet, and 3.9 GB as CSV.
"""

import resource
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import PRODUCT, compile_product, invented_log, save, timed

ROWS_A_FILE = 5_000_000
# About the least that an evaluation by day and region could be made from.
BARE = """
import duckdb, sys
duckdb.sql("SET enable_progress_bar = false")
keys = "date, region, actual, floor(probability * 1000)"
duckdb.sql(f"SELECT {keys}, count(*) FROM '{sys.argv[1]}' GROUP BY ALL").to_arrow_table()
"""


def measured(command, folder):
    """The seconds of one run, its peak memory, and the processor's seconds."""

    def processor_time():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    starts = []
    timing = timed(command, folder, runs=1, before=lambda: starts.append(processor_time()))
    return timing, processor_time() - starts[-1]


def main(millions="100", kind="parquet", kept=None):
    compile_product()
    with TemporaryDirectory() as temporary:
        folder = Path(kept or temporary, f"{millions}-million-{kind}").absolute()
        folder.mkdir(parents=True, exist_ok=True)
        for part in range(int(millions) * 1_000_000 // ROWS_A_FILE):
            if not (path := folder / f"{part}.{kind}").exists():
                save(invented_log(ROWS_A_FILE, part), path)
        bare, bare_processor = measured([sys.executable, "-c", BARE, folder / f"*.{kind}"], temporary)
        print(f"bare GROUP BY: {bare}, {bare_processor:.1f} s of processor time", flush=True)
        report = [*PRODUCT, "report", folder, "--miss", "5", "--slice", "region", "--out", "page.html"]
        own, processor = measured(report, temporary)
        print(f"report: {own}, {processor:.1f} s of processor time")
        print(
            f"{own.seconds / bare.seconds:.1f} times the time, {processor / bare_processor:.1f} times the processor's"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
