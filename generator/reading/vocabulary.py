"""The words that people put in cells, in their folded form."""

import re
import unicodedata


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TICKS = _words("✓ ✔ ✅ ☑ √ 👍")
# A Hugging Face model whose classes have no names answers LABEL_0 or LABEL_1.
YES = TICKS | _words(
    "yes y true t 1 positive pos label_1 ja j wahr waar oui vrai sí si sì verdadero vero sim verdadeiro tak prawda "
    "ano áno pravda da igen igaz kyllä tosi sant sand evet ναι да д истина так 是"
)
NO = _words(
    "✗ ✘ ✕ ✖ ❌ ❎ ☒ ☐ × 👎 no n false f 0 negative neg label_0 nein falsch nee onwaar non faux falso não nao nie "
    "fałsz ne nepravda nu nem hamis ei epätosi nej nei falskt falsk hayır hayir όχι нет н ложь не ні 否"
)
# What spreadsheets, R, pandas and SQL write for a missing value. As a slice or a name, each is a value.
BLANK = frozenset(["", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "<na>", "\\n"])
NO_NUMBER = BLANK | {"..", ".", "...", "-", "–", "—"}
PENDING = BLANK | {"pending", "tbd"}
TOTAL = re.compile(
    r"((grand |sub-? ?)?totals?|sum|average|mean|overall|accuracy|hit rate|count"
    r"|summe|gesamt|totale|totaal|somme|suma|razem|итого|всего)"
    r"( rows| count| correct| right| wrong| yes)?[\W\d]*(\(.*\))?"
)


def fold(text: str) -> str:
    """The form in which headers and labels are compared: 1 and 1.0, Yes and " YES" are each one label."""
    text = " ".join(unicodedata.normalize("NFKC", text).replace("\ufe0f", "").lower().split())
    # 9.000 may be nine thousand and 1e5 a code, but 9.000000 and 9e+00 are how programs write nine.
    if whole := re.fullmatch(r"(-?\d+)[.,](?:0{1,2}|0{4,})|([01])(?:\.0+)?(?:e\+?0+)?", text):
        return whole[1] or whole[2]
    is_scientific = re.fullmatch(r"-?\d(\.\d+)?e\+0\d", text)
    return str(int(float(text))) if is_scientific and float(text).is_integer() else text


def fold_answers(text: str) -> str:
    """As `fold`, with every way to write a yes, a no or a blank as one. Files may differ in that."""
    key = fold(text)
    return next((meaning for meaning, words in (("yes", YES), ("no", NO), ("", BLANK)) if key in words), key)


def header_words(header: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    return re.findall(r"[^\W\d_]+|\d+|%", spaced.lower())
