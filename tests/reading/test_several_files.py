"""A folder, a pattern or a list gives what one file of the same rows gives."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same, cells, chosen, invented_log, offered, results_of, text_of, write
from sklearn.metrics import confusion_matrix

from generator import evaluate
from generator.config.data_files import stem_of
from generator.publishing.server import Preview

LOG = invented_log(240).assign(id=np.arange(240))
PARTS = [LOG[start : start + 60] for start in range(0, 240, 60)]
TRUTH = tuple(confusion_matrix(LOG.actual == "yes", LOG.probability >= 0.5).ravel())


def save(path, frame, **how):
    return write(path, frame.to_csv(index=False, **how))


@pytest.fixture
def folder(cli):
    for number, part in enumerate(PARTS, 9):
        save(f"scored/part-{number}.csv", part)


def counts(cli, *arguments):
    return cells(chosen(cli("report", *arguments, "--threshold", 0.5, "--json").json))


def test_files_of_any_format_and_layout_give_the_results_of_one(cli):
    first, second, third, fourth = PARTS
    save("in/a.csv", first.rename(columns=str.upper))
    save("in/b.csv", second[second.columns[::-1]], sep=";", decimal=",")
    typed = {"date": "datetime64[ns]", "probability": "float32", "id": float, "region": "category"}
    third.astype(typed).assign(actual=third.actual == "yes").to_parquet("in/c.parquet")
    write("in/deeper/d.jsonl", fourth.assign(note="unused").to_json(orient="records", lines=True))
    for junk in ("_SUCCESS", ".a.csv.crc", "README.md", "README.txt", "~$a.xlsx", "_temporary/a.csv", "notes.txt"):
        write(f"in/{junk}", "not, a\ntable")
    write("in/empty.csv", "")
    save("in/header.csv", LOG[:0])
    options = ("--slice", "region", "--miss", "amount", "--json")
    ran = cli("report", "in", *options)
    assert_same(ran.json, cli("report", save("whole.csv", LOG), *options).json)
    assert '"empty.csv"' in ran.err
    assert '"notes.txt"' in ran.err


@pytest.mark.parametrize(
    "arguments", ["scored", "scored/*", "s*/part-*.csv", "**/*.csv", "scored scored/part-9.csv ./scored/../scored"]
)
def test_ways_to_name_the_same_files(cli, folder, arguments):
    assert counts(cli, *arguments.split()) == TRUTH


def test_a_pattern_that_the_shell_expanded(cli, folder):
    write("scored/_SUCCESS", "")
    write("scored/README.md", "# About")
    files = sorted(Path("scored").iterdir())
    assert counts(cli, *files) == TRUTH
    assert cells(chosen(evaluate(files, threshold=0.5).results)) == TRUTH
    assert cells(chosen(evaluate([*map(str, files)], predicted=["probability"], threshold=0.5).results)) == TRUTH


def test_names_that_hold_a_wildcard(cli):
    save("runs [old]/log[1].csv", LOG)
    assert counts(cli, "runs [old]/*.csv") == counts(cli, "runs [old]") == TRUTH
    save("runs [old]/log1.csv", LOG[:5])
    assert counts(cli, "runs [old]/log[1].csv") == TRUTH


def test_hive_folders_give_columns_and_name_the_mistakes(cli, tmp_path):
    LOG.to_parquet("scored", partition_cols=["region"], index=False, basename_template="part-{i}.parquet")
    assert counts(cli, "scored", "--where", "region = north") == tuple(
        confusion_matrix(
            *(side[LOG.region == "north"] for side in (LOG.actual == "yes", LOG.probability >= 0.5))
        ).ravel()
    )
    report = evaluate(tmp_path / "scored", threshold=0.5, show="id")
    assert tmp_path.name not in report.html
    words = text_of(report.html, "mistakes").split()
    named = [
        words[place + 1 : place + 6]
        for place, word in enumerate(words)
        if words[place : place + 3 : 2] == ["Row", "of"]
    ]
    assert named
    for row, _, file, _, identity in named:
        region = file.removeprefix("region=").removesuffix("/part-0.parquet")
        assert LOG[LOG.region == region].id.iloc[int(row) - 1] == int(identity)


def test_a_fault_names_its_file_and_row(cli, folder):
    save("scored/part-11.csv", PARTS[2].assign(actual=["yes", "maybe", *["no"] * 58]))
    assert 'part-11.csv, row 3, column "actual": "maybe"' in cli("report", "scored", "--json").err


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda part: part.drop(columns="probability"), 'no column "probability"'),
        (lambda part: part.rename(columns={"actual": "label"}), 'no column "actual"'),
        (lambda part: part[["id"]].assign(name="Ann", town="Rome"), "has the columns"),
    ],
)
def test_a_file_that_lacks_a_needed_column(cli, folder, change, said):
    save("scored/part-12.csv", change(PARTS[3]))
    ran = cli("report", "scored", "--json")
    assert (ran.code, said in ran.err, "part-12.csv" in ran.err) == (2, True, True)


def test_a_file_without_outcomes_yet_is_pending(cli, folder):
    save("scored/part-12.csv", PARTS[3].drop(columns="actual"))
    assert cli("report", "scored", "--json").json["rows"] == {"read": 240, "usable": 180, "pending": 60, "left_out": 0}


def test_copies_and_overlapping_exports_do_not_count_twice(cli, folder):
    save("scored/part-9 (1).csv", PARTS[0])
    assert counts(cli, "scored") == TRUTH
    save("scored/so-far.csv", LOG[:100])
    latest, _ = offered(cli("report", "scored", "--threshold", 0.5, "--json"))
    assert cells(chosen(cli(*latest).json)) == TRUTH


@pytest.mark.parametrize("entry", ["scored/*.parquet", "nothing"])
def test_no_match(cli, folder, entry):
    write("nothing/_SUCCESS", "")
    ran = cli("report", "scored", entry)
    assert (ran.code, f"{entry}: no data file" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("file", "stem"),
    [
        ("a/log.v2.csv.gz", "log.v2"),
        ("a/scored/*.csv", "scored"),
        ("a/scores-2026-*.csv", "scores"),
        ("scored/month=*/part-*.parquet", "scored"),
        (["a/scores-01.csv", "a/scores-02.csv"], "scores"),
        (["logs/june.csv", "logs/july.csv"], "logs"),
        ("*.csv", ""),
    ],
)
def test_what_a_page_is_named_after(file, stem):
    assert stem_of(file) == stem


def test_a_page_is_replaced_only_by_that_of_the_same_files(cli, folder):
    for source, page in (("scored", "scored.html"), ("scored/*9.csv", "scored-2.html"), ("scored", "scored.html")):
        assert f"Wrote {page}" in cli("report", source).out


def test_add_build_and_serve_follow_the_folder(cli):
    cli("init", "digest")
    write("digest/digest.toml", "")
    save("digest/runs/month=05/part.csv", PARTS[0])
    config = ("--config", "digest/digest.toml")
    assert cli("add", "digest/runs/*/*.csv", "--slice", "month", *config).code == 0
    assert "/runs/*/*.csv" in Path("digest/.gitignore").read_text().split()
    assert "already" in cli("add", "digest/runs", "--slice", "month", *config).out
    preview = Preview(Path("digest/digest.toml"), print)
    preview.refresh()
    save("digest/runs/month=06/part.csv", PARTS[1])
    preview.refresh()
    assert json.loads(preview.state[1]["runs/results.json"])["rows"]["read"] == 120
    Path("digest/runs/month=06").rename("digest/runs/month=july")
    assert cli("build", *config).code == 0
    assert "july" in json.dumps(results_of("digest/site", "runs"))
    write("digest/digest.toml", 'theme.static = "runs"\n' + Path("digest/digest.toml").read_text())
    assert "would publish" in cli("build", *config).err
