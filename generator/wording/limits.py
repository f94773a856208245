"""A limit in plain words."""

from generator.evaluation.uncertainty.estimate import Estimate
from generator.wording.formats import exact, number, percent
from generator.wording.words import Words


def limit_wanted(name: str, wanted: float, words: Words) -> str:
    share = f"{exact(100 * wanted)}%"
    return {
        "min_recall": f"catch at least {share} of the {words.rows} that turn out {words.yes}",
        "min_precision": f"at least {share} of the alarms must be right",
        "max_alarm_share": f"raise the alarm on at most {share} of the {words.rows}",
        "max_alarms_per_day": f"at most {exact(wanted)} alarms on an average day",
    }[name]


def limit_value(name: str, reached: Estimate, words: Words, cases: int) -> str:
    """What a rule did, as the rest of a sentence about it."""
    if reached.value is None:
        return "raised no alarm" if name == "min_precision" else f"met no {words.row} that turned out {words.yes}"

    def shown(value: float) -> str:
        return number(float(f"{value:.3g}")) if name == "max_alarms_per_day" else percent(value, cases)

    value = shown(reached.value)
    text = {
        "min_recall": f"caught {value}",
        "min_precision": f"was right in {value} of its alarms",
        "max_alarm_share": f"raised the alarm on {value}",
        "max_alarms_per_day": f"raised {value} alarms a day",
    }[name]
    if reached.low is None or reached.high is None:
        return text
    return f"{text} (95% range {shown(reached.low)} to {shown(reached.high)})"
