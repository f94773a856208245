"""--extra NAME=FILE and --extra NAME.KEY=VALUE, to and from the `extra` table of digest.toml."""

from typing import Any

from generator.errors import InputError, quoted

_SWITCHES = {"true": True, "false": False}


def extra_table(given: list[str]) -> dict[str, dict[str, Any]]:
    table: dict[str, dict[str, Any]] = {}
    for each in given:
        target, has_value, value = each.partition("=")
        if not has_value:
            raise InputError(f"--extra {quoted(each)}: give the series a name, as in --extra money=money.csv.")
        name, _, key = target.partition(".")
        keys, key = table.setdefault(name, {}), key.replace("-", "_") or "file"
        if key in ("where", "include"):
            keys.setdefault(key, []).append(value)
        elif key in keys:
            raise InputError(f"--extra {target} is given twice. Give each series a name of its own.")
        else:
            keys[key] = _SWITCHES.get(value, value) if key == "yearly_rate" else value
    return table


def extra_words(table: dict[str, dict[str, Any]]) -> list[str]:
    words = []
    for name, keys in table.items():
        for key, value in keys.items():
            target = name if key == "file" else f"{name}.{key}"
            for each in value if isinstance(value, list) else [value]:
                words.append(f"{target}={str(each).lower() if isinstance(each, bool) else each}")
    return words
