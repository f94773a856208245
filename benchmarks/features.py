"""Every feature through every interface, small and large. Run: python -m benchmarks.features FOLDER [NAME...]"""

import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import httpx
import numpy as np
import pandas as pd

from benchmarks.timing import ENVIRONMENT, PRODUCT, compile_product, invented_log, seconds_of, timed
from generator.cli.dataset_options import as_words
from generator.config.editing import with_dataset

RANDOM = np.random.default_rng(7)


def log(rows, **more):
    return invented_log(rows, 7).to_pandas().assign(**more)


def untidy(rows):
    data = log(rows)
    data["actual"] = data.actual.map({0: " Nein", 1: "JA"})
    data["date"] = pd.to_datetime(data.date).dt.strftime("%d.%m.%Y")
    data["probability"] = (data.probability * 100).round(4).astype(str).str.replace(".", ",") + " %"
    return "Prüfung\n\n" + data.to_csv(sep=";", index=False) + "Summe;7\n"


def predictors(rows):
    data = log(rows)
    return data.assign(
        **{
            f"pred {index}": (data.probability + RANDOM.normal(0, 0.02, rows)).clip(0.001, 0.999).round(4)
            for index in range(19)
        }
    )


def classes(rows):
    actual = RANDOM.integers(0, 100, rows)
    return pd.DataFrame(
        {"actual": actual, "predicted": np.where(RANDOM.random(rows) < 0.8, actual, RANDOM.integers(0, 100, rows))}
    )


def class_chances(rows):
    chances = RANDOM.dirichlet(np.ones(6), rows)
    actual = (chances.cumsum(axis=1) < RANDOM.random((rows, 1))).sum(axis=1)
    return pd.DataFrame(chances.round(4), columns=list("abcdef")).assign(actual=np.array(list("abcdef"))[actual])


def in_use(rows):
    data = log(rows)
    return data.assign(old=(data.probability + RANDOM.normal(0, 0.1, rows)).clip(0.01, 0.99).round(3))


def by_month(rows):
    data = log(rows, id=RANDOM.permutation(rows))
    months = data.drop(columns="actual").groupby(data.date.astype(str).str[:7])
    return {f"{month}.csv": part for month, part in months} | {
        "../outcomes.csv": data[["id", "actual"]].sort_values("id")
    }


def guesses(rows):
    data = log(rows)
    chances = (data.probability * 10).round().astype(int).astype(str) + "0%"
    return data[["date", "actual"]].assign(guess=chances.mask(data.index < rows // 4, "no"))


def minutes(rows):
    expected = RANDOM.integers(20, 50, rows)
    return pd.DataFrame({"expected": expected, "taken": expected + RANDOM.integers(-5, 15, rows)})


def table(rows):
    data = (
        pd.DataFrame(RANDOM.normal(size=(rows, 10)).round(3))
        .add_prefix("x")
        .assign(shop=RANDOM.choice(list("abcdef"), rows))
    )
    return data.assign(actual=data.x0 + data.x1 * data.x2 + RANDOM.normal(size=rows) > 1)


def panel(rows):
    values = 8 + np.cumsum(RANDOM.normal(0, 2, (rows // 60, 60)), axis=1)
    return (
        pd.DataFrame(values.round(2), columns=range(1965, 2025))
        .rename_axis("country")
        .rename(lambda index: f"land {index}")
        .reset_index()
    )


# Name: how to make it, its file's ending, its keys, and the rows of the large one.
CASES = {
    "workbook": (log, ".xlsx", {}, 100_000),
    "JSON Lines": (log, ".jsonl", {}, 10**6),
    "untidy CSV": (untidy, ".csv", {}, 10**6),
    "groups": (lambda rows: log(rows, user=RANDOM.integers(0, rows // 5, rows)), ".csv", {"group": "user"}, 10**6),
    "prices per row": (
        lambda rows: log(rows, amount=RANDOM.lognormal(1, 1, rows).round(2)),
        ".csv",
        {"cost": {"miss": "amount"}},
        10**6,
    ),
    "tuned, no dates": (lambda rows: log(rows).drop(columns="date"), ".csv", {"threshold": "tuned"}, 10**6),
    "1,000 slice values": (
        lambda rows: log(rows, shop=RANDOM.integers(0, 1000, rows)),
        ".csv",
        {"slices": "shop"},
        10**6,
    ),
    "20 predictors": (predictors, ".csv", {}, 10**6),
    "four prices, a limit and a model in use": (
        in_use,
        ".csv",
        {"predicted": ["probability"], "against": "old", "threshold": {"old": 0.5}}
        | {"cost": {"miss": 9, "caught": 1}, "limit": {"max_alarm_share": 0.2}},
        10**6,
    ),
    "24 files, with outcomes in another": (by_month, "", {"outcomes": {"file": "outcomes.csv", "on": "id"}}, 10**6),
    "own guesses": (guesses, ".csv", {"personal": True}, 10**6),
    "numbers against numbers": (minutes, ".csv", {"at_least": 40}, 10**6),
    "class probabilities": (class_chances, ".csv", {"kind": "classes", "probabilities": list("abcdef")}, 10**6),
    "100 classes": (classes, ".csv", {"kind": "classes"}, 10**6),
    "table": (table, ".csv", {"kind": "table"}, 100_000),
    "series": (panel, ".csv", {"kind": "series", "at_least": 10}, 12_000),
}


def written(data, path):
    if isinstance(data, dict):
        path.mkdir(exist_ok=True)
        for name, part in data.items():
            written(part, path / name)
    elif isinstance(data, str):
        path.write_text(data, encoding="cp1252")
    elif path.suffix == ".jsonl":
        data.astype({"date": str}).to_json(path, orient="records", lines=True)
    else:
        (data.to_excel if path.suffix == ".xlsx" else data.to_csv)(path, index=False)


def reload_seconds(folder, table):
    """From saving a changed price to the server's having the new site."""
    with subprocess.Popen(
        [*PRODUCT, "serve", "--port", "0"], cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True
    ) as server:
        address = next(re.search(r"http\S+", line)[0] for line in server.stdout if "Serving" in line)
        with httpx.Client(base_url=address, trust_env=False) as client:
            cost = table.get("cost", {}) | {"default" if table.get("kind") == "classes" else "false_yes": 1.5}
            version, start = client.get("__version").text, time.perf_counter()
            (folder / "digest.toml").write_bytes(with_dataset(b"", "data", table | {"cost": cost}))
            while client.get("__version").text == version and time.perf_counter() < start + 300:
                time.sleep(0.03)
        server.terminate()
    return time.perf_counter() - start


def interfaces(folder, name, rows):
    make, ending, keys, _ = CASES[name]
    data = folder / (re.sub(r"\W+", "-", f"{name} {rows}") + ending)
    written(make(rows), data)
    table = {"file": data.name} | keys
    (folder / "digest.toml").write_bytes(with_dataset(b"", "data", table))
    script = f"import generator; generator.evaluate({data.name!r}, **{keys!r}).save('page.html')"
    commands = [
        [*PRODUCT, "build", "--no-cache"],
        [*PRODUCT, "report", data, *as_words(keys), "--out", "page.html"],
        [sys.executable, "-c", script],
    ]
    seconds = [seconds_of(command, folder) for command in commands]
    shutil.rmtree(folder / ".digest-cache", ignore_errors=True)
    return [*seconds, reload_seconds(folder, table)]


if __name__ == "__main__":
    work = Path(sys.argv[1]).resolve() / "features"
    work.mkdir(parents=True, exist_ok=True)
    compile_product()
    print("| feature | rows | `build` | `report` | API | `serve`, after a price |\n|---|---|---|---|---|---|")
    for case in sys.argv[2:] or CASES:
        for size in (300, CASES[case][3]):
            print(
                f"| {case} | {size:,} | " + " | ".join(f"{each:.1f}" for each in interfaces(work, case, size)) + " |",
                flush=True,
            )
    print(f"`--help`: {timed([*PRODUCT, '--help'], work)}")
