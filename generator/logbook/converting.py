"""`convert`: a CSV copy of a log whose own file is never written to."""

import csv
import io
from pathlib import Path

import tomlkit

from generator.config.editing import offering_keys
from generator.datasets import kinds
from generator.errors import InputError
from generator.file_names import from_folder
from generator.logbook.log import LogFile, NotCsv
from generator.logbook.typed_text import without_formula
from generator.publishing.output import replace_file

# These say how to open the old file.
_OF_THE_OLD_FILE = ("sheet", "encoding")


def convert_to_csv(file: LogFile, config: Path) -> Path:
    """Writes the copy beside the old file, and names it in the config."""
    with offering_keys(file.name):
        try:
            file.read()
        except NotCsv:
            data = _as_csv(file)
        else:
            raise InputError(f"{file.path} is a CSV file already.")
        name = Path(file.path.name.removesuffix(".gz")).with_suffix(".csv").name
        copy = file.path.with_name(name)
        if copy.exists():
            raise InputError(f"{copy} exists already, so nothing was changed. Move it, or name it as the `file`.")
        plain = file.config.model_copy(update=dict.fromkeys(_OF_THE_OLD_FILE))
        counted = LogFile(file.name, plain, file.folder, copy).read_as(data).dataset.account.usable
        if counted != kinds.load(file.config, file.folder).account.usable:
            raise InputError(f"{file.path}: a CSV copy would not be read the same. Save one from its own program.")
    document = tomlkit.parse(config.read_bytes().decode("utf-8-sig"))
    table = document["datasets"][file.name]
    table["file"] = from_folder(copy, file.folder).as_posix()
    for key in _OF_THE_OLD_FILE:
        table.pop(key, None)
    # The copy is as private as the old file.
    copy.touch(file.path.stat().st_mode & 0o666 | 0o600)
    replace_file(copy, data)
    replace_file(config, document.as_string().encode())
    return copy


def _as_csv(file: LogFile) -> bytes:
    sheet = file.unfiltered_sheet()
    text = io.StringIO()
    rows = ([column.text_at(position) for column in sheet.columns] for position in range(len(sheet)))
    csv.writer(text).writerows(map(without_formula, row) for row in (sheet.headers, *rows))
    return text.getvalue().encode()
