"""What Windows and macOS would do to a site, tried here by standing in for them."""

import ntpath
import os
from pathlib import Path

import pytest
from helpers import needs_posix, tree, write

from generator import file_names
from generator.config.editing import name_for
from generator.errors import InputError
from generator.publishing import output

LOG = "actual,predicted\n1,1\n0,1\n"


@pytest.mark.parametrize("name", ["aux", "CON", "nul.html", "com1.tar.gz", "notes.", "notes ", "a:b.html", "why?.html"])
def test_names_that_windows_reserves(name):
    assert not file_names.fits_windows(name)


@pytest.mark.parametrize("name", ["auxiliary", "congo", ".nojekyll", "index.html", "Київ"])
def test_names_that_it_does_not(name):
    assert file_names.fits_windows(name)


def test_add_picks_no_reserved_name():
    assert name_for("aux", []) == "aux-2"


@needs_posix
def test_a_reserved_name_builds_elsewhere_and_is_refused_on_windows(cli, monkeypatch):
    write("log.csv", LOG)
    write("digest.toml", '[datasets.aux]\nfile = "log.csv"\n')
    assert cli("build").code == 0
    before = tree("site")
    monkeypatch.setattr(output, "_IS_WINDOWS", True)
    ran = cli("build")
    assert (ran.code, 'cannot hold a file named "aux/' in ran.err, tree("site")) == (2, True, before)


@needs_posix
def test_two_names_for_one_file_are_refused_rather_than_one_lost(tmp_path):
    # A link makes these one folder, as a file system that ignores case would.
    (tmp_path / "notes").mkdir()
    if not (tmp_path / "Notes").exists():
        (tmp_path / "Notes").symlink_to("notes")
    with pytest.raises(InputError, match=r'"notes/a.html", "Notes/a.html" apart'):
        output.write_files(tmp_path, {"notes/a.html": b"one", "Notes/a.html": b"two"})


def test_a_file_on_another_drive_is_added_by_its_whole_path(cli, monkeypatch):
    assert cli("init", "digest").code == 0
    file = write("other/log.csv", LOG).absolute()
    monkeypatch.chdir("digest")
    usual, ignored = os.path.relpath, Path(".gitignore").read_text()

    def on_drives(path, start="."):
        return ntpath.relpath("D:/log.csv", "C:/digest") if "other" in Path(path).parts else usual(path, start)

    monkeypatch.setattr(os.path, "relpath", on_drives)
    assert cli("add", file).code == 0
    assert f'file = "{file.as_posix()}"' in Path("digest.toml").read_text()
    assert Path(".gitignore").read_text() == ignored
