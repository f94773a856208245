import os
import shutil
import sys

import duckdb
import polars
import pytest
from pyarrow import parquet

from generator.counting import file_set, sizes


@pytest.fixture(scope="session")
def spark():
    """SPARK_MASTER=local-cluster[2,1,1024] runs the same tests on real executors."""
    if not shutil.which("java") and not os.environ.get("REQUIRE_BROWSER"):
        pytest.skip("Spark needs Java")
    from pyspark.sql import SparkSession

    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings = {
        "spark.master": os.environ.get("SPARK_MASTER", "local[2]"),
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.session.timeZone": "UTC",
        # On so few rows, these take longer than the work does.
        "spark.python.sql.dataFrameDebugging.enabled": "false",
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.adaptive.enabled": "false",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    session = SparkSession.builder.config(map=settings).getOrCreate()
    yield session
    session.stop()


@pytest.fixture
def as_too_large(monkeypatch):
    """Files of any size are counted, in small pieces, and with no falling back on memory."""
    monkeypatch.setattr(sizes, "MOST_ROWS_LOADED", 0)
    monkeypatch.setattr(sizes.limits, "MOST_ROWS", 19_999)
    monkeypatch.setattr(file_set, "PIECE_BYTES", 2**18)
    monkeypatch.setattr(file_set, "HEAD_BYTES", 2**18)


@pytest.fixture
def held_by(request, tmp_path):
    """Gives a table in the form that this engine takes."""

    def held(engine, table):
        folder = tmp_path / "log"
        folder.mkdir()
        for part, start in enumerate(range(0, len(table), third := len(table) // 3 + 1)):
            if engine == "csv":
                table.slice(start, third).to_pandas().to_csv(folder / f"{part}.csv", index=False)
            else:
                parquet.write_table(table.slice(start, third), folder / f"{part}.parquet")
        if engine in ("csv", "parquet"):
            request.getfixturevalue("as_too_large")
            return folder
        if engine == "spark":
            return request.getfixturevalue("spark").read.parquet(str(folder))
        if engine == "polars":
            return polars.scan_parquet(folder)
        return duckdb.read_parquet(str(folder / "*.parquet"))

    return held
