"""Finds a table of four counts in a small grid, as people type one from a paper or a program prints one."""

import re
from decimal import Decimal
from itertools import product
from typing import Literal, NamedTuple

from generator.errors import InputError, quoted
from generator.reading.vocabulary import NO, TOTAL, YES, fold

Grid = list[list[str]]
Role = Literal["actual", "predicted"]
CELLS = ("tn", "fp", "fn", "tp")

_MOST_LINES = 20
_NUMBER = re.compile(r"(\d[\d.,'\s]*%?)(\([^)]*\))?")
_WITH_EXPONENT = re.compile(r"(?i)\d(\.\d+)?e\+?\d{1,2}")
_WHOLE = re.compile(r"(\d{1,3}(?:[,.'\s]\d{3})+|\d+)(?:[.,]0{1,2})?")
_CELL_NAME = re.compile(r"\b(?:([tf])([pn])|(true|false)[ _-](pos|neg)(?:itive|ative)s?)\b")
_ROLE_WORDS: dict[Role, str] = {
    "actual": "actual(ly)?|truth|true|real(ly|ity)?|observed|obs|ref(erence)?|gold|ground|outcome|was|happened",
    "predicted": "pred(ict(ed|ions?))?|test(ed)?|said|model|forecast|classified|guess(ed)?|screen(ing)?|index",
}
# These name the truth, and may be the label as well: "Disease present", but also "Disease" beside "No disease".
_SUBJECTS = "disease|condition"
_FILLER = "class|label|standard|result|as|y"
_YES, _NO = YES | {"present", "+", "+ve"}, NO | {"absent", "-", "−", "–", "-ve"}
_NEGATION = re.compile(r"(no|not|non|without)[ -]")


class Axis(NamedTuple):
    labels: tuple[str, str]
    # Which of the two means yes, and whether they are outcomes or predictions, if the table says.
    yes: int | None = None
    role: Role | None = None


class TwoByTwo(NamedTuple):
    rows: Axis
    columns: Axis
    # Row by row.
    counts: tuple[int, ...]


def of_counts(tn: int, fp: int, fn: int, tp: int) -> TwoByTwo:
    return TwoByTwo(Axis(("no", "yes"), 1, "actual"), Axis(("no", "yes"), 1, "predicted"), (tn, fp, fn, tp))


def find_two_by_two(grid: Grid, file: str) -> TwoByTwo | None:
    """None for any other table, such as a log of two rows."""
    if len(grid) > _MOST_LINES * 5:
        return None
    lines = [[cell.strip().strip("*") for cell in row] for row in grid if "".join(row).strip()]
    if not lines or len(lines) > _MOST_LINES or max(map(len, lines)) > _MOST_LINES:
        return None
    if all(len(line) == 1 for line in lines):
        # Lined up with spaces. One space may also part the words of a label.
        printed = ([re.split(gap, line[0]) for line in lines] for gap in (r"\s{2,}", r"\s+"))
        return next(filter(None, (_in_cells(each, file) for each in printed)), None) or _by_cell_names(lines, file)
    return _in_cells(lines, file)


def _in_cells(lines: Grid, file: str) -> TwoByTwo | None:
    if found := _by_cell_names(lines, file):
        return found
    if [[_number(cell) is not None for cell in line] for line in lines] == [[True, True]] * 2:
        raise InputError(
            f"{file}: these four numbers have no labels. Label the rows and columns, as in "
            f"{quoted('actual no')} and {quoted('predicted yes')}, or give them as --counts tn=N,fp=N,fn=N,tp=N."
        )
    # A header with no corner cell stands one place too far to the left.
    for top, shift in product(range(len(lines) - 2), (0, 1)):
        header = [""] * shift + lines[top]
        for left in range(1, len(header) - 1):
            if found := _under_labels([*lines[:top], header, *lines[top + 1 :]], top, left, file):
                return found
    return None


def _by_cell_names(lines: Grid, file: str) -> TwoByTwo | None:
    """Each of the four is named once, and its number stands in the same cell, to its right or below it."""
    cells = {(row, place): fold(cell) for row, line in enumerate(lines) for place, cell in enumerate(line)}
    names = [(place, found) for place, cell in cells.items() for found in _CELL_NAME.finditer(cell)]
    keys = ["".join(word[0] for word in found.groups() if word) for _, found in names]
    if sorted(keys) != sorted(CELLS):
        return None
    numbers = [
        [_number(re.sub(r"^[\W_]+|\(\)|[\s=:]+$", "", found.string.replace(found[0], ""))) for _, found in names]
    ]
    if sum(_number(cell) is not None for cell in cells.values()) == len(CELLS):
        for down, right in ((0, 1), (1, 0)):
            numbers.append([_number(cells.get((row + down, place + right), "")) for (row, place), _ in names])
    for texts in numbers:
        if None not in texts:
            return of_counts(**{key: _count(str(text), file) for key, text in zip(keys, texts, strict=True)})
    return None


def _under_labels(lines: Grid, top: int, left: int, file: str) -> TwoByTwo | None:
    """The table whose two column labels start at this place, if there is one."""
    width = max(map(len, lines))
    lines = [line + [""] * (width - len(line)) for line in lines]
    header, corner = lines[top][left:], [cell for cell in lines[top][:left] if cell]
    numbered = [line for line in lines[top + 1 :] if any(map(_number, line[left : left + 2]))]
    if len(numbered) < 2 or not all(header[:2]) or any(map(_number, corner)):
        return None
    body, rest = numbered[:2], [line for line in numbered[2:] if all(map(_is_whole, line[left : left + 2]))]
    has_third_class = any(not _is_total(_label(line, left)) for line in rest) or any(
        all(_is_whole(line[place]) for line in body) and not _is_total(name)
        for place, name in enumerate(header[2:], left + 2)
    )
    rows, columns = _axis(_label(body[0], left), _label(body[1], left)), _axis(*header[:2])
    if has_third_class or not (rows and columns and _belong_together(rows, columns)):
        return None
    # Two rows of ones and zeros under a full header are a log.
    if corner and all(fold(cell) in ("0", "1", "") for line in body for cell in line[left : left + 2]):
        return None
    # So are two rows of chances, as under "actual, pred_no, pred_yes".
    if corner and columns.role and not any(_is_whole(cell) for line in body for cell in line[left : left + 2]):
        return None
    counts = tuple(_count(_number(cell) or cell, file) for line in body for cell in line[left : left + 2])
    sums = [counts[0] + counts[2], counts[1] + counts[3]]
    totals = [pair for line in rest[:1] for pair in zip(line[left:], sums, strict=False)]
    if len(header) > 2 and _is_total(header[2]):
        totals += [(body[0][left + 2], sum(counts[:2])), (body[1][left + 2], sum(counts[2:]))]
    for text, expected in totals:
        if (number := _number(text)) and _count(number, file) != expected:
            raise InputError(f"{file}: a total is {number}, but its two counts add up to {expected:,}. Correct them.")
    beside = [cell for line in lines[top + 1 : lines.index(body[1], top + 1) + 1] for cell in line[:left]]
    above = [cell for line in lines[max(top - 1, 0) : top] for cell in line[left:]]
    of_rows, of_columns = _roles(beside), _roles([*above, *header[:2]])
    # A corner such as "actual \ predicted" names the rows first. With one name, it heads the labels below it.
    first, *second = re.split(r"[\\/|]| vs\.? ", " ".join(corner), maxsplit=1)
    if second:
        of_rows, of_columns = of_rows | _roles([first]), of_columns | _roles(second)
    elif not of_rows and not of_columns:
        of_rows = _roles([first])
    return TwoByTwo(_with_role(rows, of_rows), _with_role(columns, of_columns), counts)


def _label(line: list[str], left: int) -> str:
    return next(filter(None, reversed(line[:left])), "")


def _axis(first: str, second: str) -> Axis | None:
    labels = _bare(first), _bare(second)
    keys = [fold(label) for label in labels]
    if not all(keys) or keys[0] == keys[1]:
        return None
    role = next(iter(_roles([first]) & _roles([second])), None)
    for yes, no in ((0, 1), (1, 0)):
        negation = _NEGATION.match(keys[no])
        if (keys[yes] in _YES and keys[no] in _NO) or (negation and keys[no][negation.end() :] == keys[yes]):
            return Axis(labels, yes, role)
    return Axis(labels, None, role)


def _bare(label: str) -> str:
    """The label without the words that say which axis it is on: "yes" of "Predicted: yes"."""
    words = re.findall(r"[^\s_:=()+]+?(?=-$)|[^\s_:=()+]+|\+(?:ve)?", label)
    about = "|".join([*_ROLE_WORDS.values(), _FILLER])
    # In "Predicted True", the last word is the label.
    kept = [word for word in words if not re.fullmatch(about, word.lower())] or words[-1:]
    answer = [word for word in kept if not re.fullmatch(_SUBJECTS, word.lower())]
    is_answer = fold(" ".join(answer)) in _YES | _NO and not _NEGATION.match(fold(" ".join(kept)))
    return " ".join(answer if is_answer else kept)


def _belong_together(rows: Axis, columns: Axis) -> bool:
    """Both are yes and no, or both have the same labels, or one says that it is the test or the truth."""
    if {*map(fold, rows.labels)} == {*map(fold, columns.labels)}:
        return True
    answers = [axis for axis in (rows, columns) if axis.yes is not None]
    return len(answers) == 2 or any(axis.role for axis in answers)


def _roles(cells: list[str]) -> set[Role]:
    found: set[Role] = set()
    for words in (re.findall(r"[^\W\d_]+", cell.lower()) for cell in cells):
        # As a cell's last word, "true" is an answer.
        named = words[:-1] if words[-1:] == ["true"] else words
        own = {role for role, known in _ROLE_WORDS.items() for word in named if re.fullmatch(known, word)}
        found |= own or {"actual" for word in named if re.fullmatch(_SUBJECTS, word)}
    return found


def _with_role(axis: Axis, roles: set[Role]) -> Axis:
    return Axis(axis.labels, axis.yes, next(iter(roles)) if len(roles) == 1 else None)


def _is_total(label: str) -> bool:
    return fold(label) in ("", "all", "σ") or any(TOTAL.fullmatch(word) for word in fold(label).split())


def _number(cell: str) -> str | None:
    """A paper may add a share in brackets. R writes 100000 as 1e+05, and NumPy saves every number so."""
    if _WITH_EXPONENT.fullmatch(cell.strip()):
        return f"{Decimal(cell.strip()).normalize():f}"
    found = _NUMBER.fullmatch(cell.strip())
    return found[1].strip() if found else None


def _is_whole(cell: str) -> bool:
    return bool(_WHOLE.fullmatch(_number(cell) or ""))


def _count(number: str, file: str) -> int:
    if not (whole := _WHOLE.fullmatch(number)) or re.match(r"0[.,]\d{3}", number):
        raise InputError(
            f"{file}: {quoted(number)} is not a count. Write numbers of cases, not their shares, with 0 for none."
        )
    return int(re.sub(r"\D", "", whole[1]))
