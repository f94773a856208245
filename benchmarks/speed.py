"""The product beside its peers, from CSV to saved report. Run: python -m benchmarks.speed FOLDER

FOLDER keeps the peers' environments and the invented logs between runs.
"""

import shutil
import subprocess
import sys
import time
import venv
from pathlib import Path

from benchmarks.timing import PRODUCT, ROOT, compile_product, invented_log, save, timed

PEERS = {"evidently": ["evidently==0.7.23", "pandas<3"], "skore": ["skore==0.28.0"], "pycm": ["pycm==4.6", "pandas"]}
OPTIONS = ["--slice", "region", "--miss", "5"]


def log(folder, rows, suffix=".csv"):
    path = folder / f"log-{rows}{suffix}"
    return path if path.exists() else save(invented_log(rows), path)


def peer(folder, name, data):
    python = folder / name / "bin" / "python"
    if not python.exists():
        venv.create(folder / name, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS[name]], check=True)
    page = folder / f"{name}.html"
    return timed([python, ROOT / "benchmarks" / "peers" / f"{name}_report.py", data, page], folder), page.stat().st_size


def ours(folder, data, *options, runs=5):
    timing = timed([*PRODUCT, "report", data, *OPTIONS, *(options or ["--out", "ours.html"])], folder, runs)
    return timing, 0 if options else (folder / "ours.html").stat().st_size


def built(folder, data):
    (folder / "one.toml").write_text(f'[datasets.log]\nfile = "{data.name}"\nslices = "region"\ncost.miss = 5\n')
    return timed([*PRODUCT, "build", "--config", "one.toml", "--no-cache"], folder), 0


def first_run(folder, data):
    """Before the templates and chart shapes have been compiled for this user."""
    compiled = folder / "user-cache"
    command = ["env", f"XDG_CACHE_HOME={compiled}", *PRODUCT, "report", data, *OPTIONS, "--out", "ours.html"]
    return timed(command, folder, before=lambda: shutil.rmtree(compiled, ignore_errors=True)), 0


def row(work, own, other):
    cells = [f"{timing}" + (f", {size / 1000:,.0f} KB" if size else "") for timing, size in (own, other)]
    print(f"| {work} | {cells[0]} | {cells[1]} | {other[0].seconds / own[0].seconds:.2f} |", flush=True)


def side_by_side(folder):
    small, large = log(folder, 200), log(folder, 10**6)
    evidently = peer(folder, "evidently", small)
    row("200 rows, against Evidently", ours(folder, small), evidently)
    row("200 rows through `build`, against Evidently", built(folder, small), evidently)
    row("200 rows, on a user's very first run", first_run(folder, small), evidently)
    row("1,000,000 rows, against Evidently", ours(folder, large), peer(folder, "evidently", large))
    row("1,000,000 rows, against skore", ours(folder, large), peer(folder, "skore", large))
    row("1,000,000 rows, `--json`, against PyCM", ours(folder, large, "--json"), peer(folder, "pycm", large))
    for suffix in (".csv", ".parquet"):
        row(
            f"1,000,000 rows, against 10,000,000 ({suffix})",
            *(ours(folder, log(folder, rows, suffix), runs=3) for rows in (10**6, 10**7)),
        )


def rebuilds(folder):
    digest = folder / "digest"
    shutil.rmtree(digest, ignore_errors=True)
    for name in ("data", "content"):
        shutil.copytree(ROOT / name, digest / name)
    shutil.copy(ROOT / "digest.toml", digest)

    def build(before=lambda: None):
        return timed([*PRODUCT, "build"], digest, 3, before), 0

    def forget():
        shutil.rmtree(digest / ".digest-cache", ignore_errors=True)

    cold = build(forget)
    row("rebuild with nothing changed, against a cold build", build(), cold)
    row(
        "rebuild after a Markdown edit, against a cold build",
        build(lambda: (digest / "content" / "index.md").write_text(str(time.time()))),
        cold,
    )

    shutil.rmtree(digest / "content")
    tables = [
        f'[datasets.d{index}]\nfile = "{save(invented_log(2000, index), digest / f"{index}.csv").name}"\nslices = '
        '["region"]\n'
        for index in range(50)
    ]
    (digest / "digest.toml").write_text(tables[0])
    alone = build(forget)
    (digest / "digest.toml").write_text("".join(tables))
    row(
        "one dataset cold, against 50 with that one changed",
        alone,
        build(lambda: save(invented_log(2000, time.time_ns()), digest / "0.csv")),
    )


if __name__ == "__main__":
    work = Path(sys.argv[1]).resolve()
    work.mkdir(parents=True, exist_ok=True)
    compile_product()
    print("| work | first | second | ratio |\n|---|---|---|---|")
    side_by_side(work)
    rebuilds(work)
