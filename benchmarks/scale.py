"""A large invented log, beside a bare GROUP BY. Run: python -m benchmarks.scale [MILLIONS] [parquet|csv] [FOLDER]

The files are kept if a folder is named. A hundred million rows take 1 GB as Parquet, and 4 GB as CSV.
"""

import resource
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import PRODUCT, compile_product, invented_log, save, timed

ROWS_A_FILE = 5_000_000
BARE = """
import duckdb, sys
duckdb.sql("SET enable_progress_bar = false")
keys = f"date_trunc('{sys.argv[2]}', date), region, actual, floor(probability * 1000)"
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
        report = [*PRODUCT, "report", folder, "--miss", "5", "--slice", "region", "--out", "page.html"]
        own, processor = measured(report, temporary)
        print(f"report: {own}, {processor:.1f} s of processor time", flush=True)
        # By day is what the report needs. By month has thirty times fewer cells, and is the harder one to match.
        for unit in ("day", "month"):
            bare, its_processor = measured([sys.executable, "-c", BARE, folder / f"*.{kind}", unit], temporary)
            ratios = f"{own.seconds / bare.seconds:.1f} and {processor / its_processor:.1f} times that"
            print(f"GROUP BY {unit}: {bare}, {its_processor:.1f} s of processor time; the report takes {ratios}")


if __name__ == "__main__":
    main(*sys.argv[1:])
