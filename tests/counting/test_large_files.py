"""Files that are counted give what they give when they are loaded."""

import gzip
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import invented
import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

from generator import evaluate
from generator.counting import sizes
from generator.errors import InputError

KEYS = {"actual": "actual", "predicted": "new", "threshold": 0.2, "miss": "amount", "slices": "region"}


def european(frame, folder):
    frame = frame.assign(date=frame.date.dt.strftime("%d.%m.%Y %H:%M"), region=frame.region + "ö")
    text = frame.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")
    (folder / "log.csv").write_bytes(f"Scores of 2026\r\n\r\n{text}".encode())


def packed_with_remarks(frame, folder):
    text = frame.assign(remark='said "hm",\nand left').to_csv(index=False)
    (folder / "log.csv.gz").write_bytes(gzip.compress(text.encode(), 1))


def json_lines(frame, folder):
    frame.assign(remark='5" nail').to_json(folder / "log.jsonl", orient="records", lines=True, date_format="iso")


def partitioned(frame, folder):
    frame.to_parquet(folder, partition_cols=["region"], basename_template="part[{i}]'s.parquet")


def in_zone(zone):
    return lambda frame, folder: frame.assign(date=frame.date.dt.tz_localize("UTC").dt.tz_convert(zone)).to_parquet(
        folder / "log[1]'s.parquet"
    )


def mixed(frame, folder):
    frame[:9_000].to_parquet(folder / "1.parquet")
    frame[9_000:].astype({"actual": bool}).to_csv(folder / "2.csv", index=False)
    (folder / "3.csv").touch()


def told(report):
    found, study = report.results, report.study
    dearest = study.single_rows.cases.origin[study.mistakes(True)[0].position]
    row = study.dataset.account.name_rows([study.single_rows.dataset.row_numbers[dearest]])
    parts = [*found["analyses"]["over_time"]["parts"], *found["analyses"]["slices"]["region"]["parts"]]
    return found["rows"], row, [(part["name"], part["cases"], round(part["bill"], 4)) for part in parts]


@pytest.mark.parametrize(
    "save", [european, packed_with_remarks, json_lines, partitioned, in_zone("UTC"), in_zone("Asia/Tokyo"), mixed]
)
def test_files_as_they_are_saved(save, tmp_path, request):
    save(invented.log().to_pandas(), tmp_path)
    loaded = evaluate(tmp_path, **KEYS)
    request.getfixturevalue("as_too_large")
    counted = evaluate(tmp_path, **KEYS)
    assert "counted" in counted.results
    assert told(counted) == told(loaded)


def test_a_bad_cell_far_down_is_named_by_its_row(tmp_path, as_too_large):
    frame = invented.log().to_pandas().astype({"amount": object})
    frame.loc[20_000, "amount"] = "ask Jo"
    frame.to_csv(tmp_path / "log.csv", index=False)
    with pytest.raises(InputError, match=r'log\.csv, row 20002, column "amount": "ask Jo"'):
        evaluate(tmp_path / "log.csv", **KEYS)


def test_rows_that_stand_in_two_files_are_not_counted_twice(tmp_path, as_too_large):
    table = invented.log().append_column("id", [np.arange(invented.ROWS)])
    parquet.write_table(table, tmp_path / "june.parquet")
    shutil.copy(tmp_path / "june.parquet", tmp_path / "june (1).parquet")
    with pytest.raises(InputError, match="a copy of"):
        evaluate(tmp_path, **KEYS)
    for start in (0, 11_000, 23_900):
        parquet.write_table(table.slice(start, 100), tmp_path / "june (1).parquet")
        with pytest.raises(InputError, match="stands in several files with the same prediction, and at least"):
            evaluate(tmp_path, **KEYS)


def test_a_small_copy_is_found_and_equal_files_of_two_partitions_are_none(tmp_path, as_too_large):
    frame = invented.log().to_pandas().drop(columns="region")
    for region, rows in (("north", frame), ("south", frame[:20]), ("east", frame[:20])):
        (tmp_path / f"region={region}").mkdir()
        rows.to_csv(tmp_path / f"region={region}" / "a.csv", index=False)
    assert evaluate(tmp_path, **KEYS).results["rows"]["usable"] == 24_040
    shutil.copy(tmp_path / "region=east" / "a.csv", tmp_path / "region=east" / "b.csv")
    with pytest.raises(InputError, match="a copy of"):
        evaluate(tmp_path, **KEYS)


def in_thirds(frame, folder, ending, change):
    for place, part in enumerate(change([frame[:8_000], frame[8_000:16_000], frame[16_000:]])):
        path = folder / f"{place}.{ending}"
        if ending == "jsonl":
            part.to_json(path, orient="records", lines=True, date_format="iso")
        else:
            getattr(part, f"to_{ending}")(path, index=False)


def without(place, name):
    return lambda parts: [part.drop(columns=name) if at == place else part for at, part in enumerate(parts)]


@pytest.mark.parametrize("ending", ["parquet", "csv", "jsonl"])
@pytest.mark.parametrize(
    "change",
    [without(1, "rule"), without(0, "region"), without(1, "region"), without(2, "actual"), without(2, "ticket_id")],
    ids=["unused", "first slice", "later slice", "outcome", "id"],
)
def test_a_file_may_lack_the_columns_that_a_small_one_may(change, ending, tmp_path, request):
    in_thirds(invented.log(ticket_id=lambda *_: np.arange(invented.ROWS)).to_pandas(), tmp_path, ending, change)
    loaded = evaluate(tmp_path, **KEYS)
    request.getfixturevalue("as_too_large")
    assert told(evaluate(tmp_path, **KEYS)) == told(loaded)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (without(0, "new"), r'"0.csv": there is no column "new", which the other files have'),
        (without(2, "amount"), r'"2.csv": there is no column "amount", which the other files have'),
        (lambda parts: [*parts[:2], parts[2].rename(columns={"actual": "truth"})], 'there is no column "actual"'),
    ],
)
def test_a_file_that_lacks_another_column_is_named(change, message, tmp_path, as_too_large):
    in_thirds(invented.log().to_pandas(), tmp_path, "csv", change)
    with pytest.raises(InputError, match=message):
        evaluate(tmp_path, **KEYS)


def in_german(amounts):
    return amounts.map(lambda amount: f"{amount:,.2f}".removesuffix(".00").translate(str.maketrans(",.", ".,")))


def whole_euros_first(parts):
    return [part.assign(amount=in_german((part.amount * 10).round(2 * at))) for at, part in enumerate(parts)]


def month_first_with_dots(parts):
    parts[0] = parts[0].assign(date=parts[0].date.clip(upper="2026-01-12"))
    return [part.assign(date=part.date.dt.strftime("%m.%d.%Y")) for part in parts]


@pytest.mark.parametrize(
    ("change", "key"), [(whole_euros_first, {"decimal": ","}), (month_first_with_dots, {"date_order": "month-first"})]
)
def test_files_that_read_differently_on_their_own_are_asked_about(change, key, tmp_path, request):
    in_thirds(invented.log().to_pandas(), tmp_path, "csv", change)
    loaded = evaluate(tmp_path, **KEYS)
    request.getfixturevalue("as_too_large")
    with pytest.raises(InputError, match=f"0.csv and 1.csv, .*`{next(iter(key))}` where the rows point both ways"):
        evaluate(tmp_path, **KEYS)
    assert told(evaluate(tmp_path, **KEYS, **key)) == told(loaded)


def test_two_currencies_in_two_files_are_not_added(tmp_path, as_too_large):
    def priced(parts):
        return [part.assign(amount=sign + part.amount.astype(str)) for sign, part in zip("$$€", parts, strict=True)]

    in_thirds(invented.log().to_pandas(), tmp_path, "csv", priced)
    with pytest.raises(InputError, match=r"0\.csv and 2\.csv, .* mixes the currencies"):
        evaluate(tmp_path, **KEYS)


def test_a_file_beside_its_packed_self_is_a_copy(tmp_path, as_too_large):
    for name in ("june.csv", "june.csv.gz"):
        invented.log().to_pandas().to_csv(tmp_path / name, index=False)
    with pytest.raises(InputError, match=r'"june\.csv\.gz", a copy of "june\.csv"'):
        evaluate(tmp_path, **KEYS)


def late_key(frame, folder):
    parts = (frame[:12_000].drop(columns="actual"), frame[12_000:])
    (folder / "log.jsonl").write_text(
        "".join(p.to_json(orient="records", lines=True, date_format="iso") for p in parts)
    )


def under_one_title(frame, folder):
    for name, part in (("a.csv", frame[:12_000].drop(columns="region")), ("b.csv", frame[12_000:])):
        (folder / name).write_text("Export\n\n" + part.to_csv(index=False))


@pytest.mark.parametrize("save", [late_key, under_one_title])
def test_a_column_that_the_first_lines_do_not_show_is_found(save, tmp_path, request):
    save(invented.log().to_pandas(), tmp_path)
    loaded = evaluate(tmp_path, **KEYS)
    request.getfixturevalue("as_too_large")
    assert told(evaluate(tmp_path, **KEYS)) == told(loaded)


def test_a_word_among_the_scores_can_be_ignored(tmp_path, request):
    frame = invented.log().to_pandas().astype({"new": object})
    frame.loc[20_000:20_009, "new"] = "Error"
    frame.to_csv(tmp_path / "log.csv", index=False)
    loaded = evaluate(tmp_path, **KEYS, ignore="ERROR")
    request.getfixturevalue("as_too_large")
    assert told(evaluate(tmp_path, **KEYS, ignore="ERROR")) == told(loaded)
    assert loaded.results["rows"]["left_out"] == 10


def test_what_cannot_be_counted_is_loaded_while_it_fits(tmp_path, monkeypatch):
    parquet.write_table(invented.log(), tmp_path / "log.parquet")
    monkeypatch.setattr(sizes, "MOST_ROWS_LOADED", 0)
    assert "counted" in evaluate(tmp_path, **KEYS).results
    assert evaluate(tmp_path, **KEYS, latest="customer").results["rows"]["usable"] <= 3_000


def test_a_damaged_file_is_bad_input(tmp_path, as_too_large):
    for name in "ab":
        parquet.write_table(invented.log(ord(name)), tmp_path / f"{name}.parquet")
    (tmp_path / "b.parquet").write_bytes((tmp_path / "b.parquet").read_bytes()[:-50])
    with pytest.raises(InputError, match=r"b\.parquet"):
        evaluate(tmp_path, **KEYS)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a terminal and a signal")
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_progress_shows_and_stopping_leaves_nothing(tmp_path, sent):
    random, rows = np.random.default_rng(0), 6_000_000
    scores = random.integers(1, 1000, rows) / 1000
    table = pa.table({"actual": random.random(rows) < scores, "probability": scores})
    parquet.write_table(table, tmp_path / "log.parquet")
    watched, terminal = os.openpty()
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "TMPDIR": str(tmp_path)}
    command = [sys.executable, "-m", "generator", "report", "log.parquet"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"counting scores" not in shown:
            shown += os.read(watched, 1000)
        time.sleep(0.1)
        process.send_signal(sent)
    os.close(watched)
    assert process.returncode == 128 + sent
    assert [path.name for path in tmp_path.iterdir()] == ["log.parquet"]
