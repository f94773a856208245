"""Accuracy, the metric table and the per-class report, each with the mistakes it counts or cannot see."""

from typing import NamedTuple

from generator.evaluation.metrics import Matrix
from generator.figures.binary.matrix import mistakes_priced, two_bills
from generator.figures.cells import metric_cell
from generator.figures.common.class_report import report_table
from generator.figures.figure import Bar, Block, Cell, Figure, Folded, Row, Table, Text
from generator.pipeline.study import Scored
from generator.wording.formats import number, percent, sentence
from generator.wording.words import Words


class Wording(NamedTuple):
    name: str
    meaning: str
    # Which mistakes move it: "misses", "alarms", "both", or "scores" for those that ignore the threshold.
    sees: str
    is_share: bool = True
    is_main: bool = False


WORDING = {
    "recall": Wording("Recall", "found {tp} of the {yeses} that turned out {yes}", "misses", is_main=True),
    "precision": Wording("Precision", "right in {tp} of the {alarms} it called {yes}", "alarms", is_main=True),
    "specificity": Wording("Specificity", "let pass {tn} of the {noes} that turned out {no}", "alarms", is_main=True),
    "accuracy": Wording("Accuracy", "right in {right} of {size}", "both", is_main=True),
    "f1": Wording("F1", "precision and recall in one number; 1 is perfect", "both", False, True),
    "balanced_accuracy": Wording("Balanced accuracy", "the average of recall and specificity", "both"),
    "npv": Wording("Negative predictive value", "right in {tn} of the {calm} it called {no}", "misses"),
    "fnr": Wording("Miss rate", "missed {fn} of the {yeses} that turned out {yes}", "misses"),
    "fpr": Wording("False alarm rate", "flagged {fp} of the {noes} that turned out {no}", "alarms"),
    "fdr": Wording("False discovery rate", "wrong in {fp} of the {alarms} it called {yes}", "alarms"),
    "for": Wording("False omission rate", "wrong in {fn} of the {calm} it called {no}", "misses"),
    "mcc": Wording("Matthews correlation", "how closely answer follows outcome; 0 is chance, 1 perfect", "both", False),
    "kappa": Wording("Cohen’s kappa", "agreement beyond chance; 0 is none, 1 perfect", "both", False),
    "informedness": Wording("Informedness", "recall plus specificity, less 1", "both", False),
    "markedness": Wording("Markedness", "precision plus negative predictive value, less 1", "both", False),
    "prevalence": Wording("Prevalence", "{yeses} of {size} turned out {yes}", "none"),
    "lr_positive": Wording("Positive likelihood ratio", "what an alarm multiplies the odds of {yes} by", "both", False),
    "lr_negative": Wording("Negative likelihood ratio", "what no alarm multiplies the odds of {yes} by", "both", False),
    "dor": Wording("Diagnostic odds ratio", "the first of those ratios over the second", "both", False),
    "roc_auc": Wording("ROC area", "how well the scores rank; 0.5 is chance, 1 perfect", "scores", False, True),
    "average_precision": Wording("Average precision", "precision averaged over all thresholds", "scores", False),
    "brier": Wording("Brier score", "the mean squared error of the probabilities; 0 is perfect", "scores", False),
    "log_loss": Wording("Log loss", "the surprise at what happened; 0 is perfect", "scores", False),
}


def accuracy(study: Scored, words: Words) -> Figure:
    evaluation = study.evaluation
    counts, size = evaluation.best.matrix, study.cases.size
    lazier = "always_yes" if counts.yeses > counts.noes else "always_no"
    own, lazy, who = counts.accuracy, evaluation[lazier].matrix.accuracy, study.names.who(lazier)
    points = percent(abs(own - lazy), size).rstrip("%")
    gain = f"{points} {'point' if points == '1' else 'points'} {'above' if own > lazy else 'below'}"
    rows: list[Row] = []
    for name, tone in ((study.chosen, "bill"), ("always_no", "quiet"), ("always_yes", "quiet")):
        share = evaluation[name].matrix.accuracy
        rows.append([study.names.label(name), Cell(percent(share, size), bar=Bar(share, tone=tone))])
    text = (
        f"Accuracy is the share of answers that were right. {number(counts.yeses)} of the {words.cases(size)} "
        f"turned out {words.yes}, so {who} is right {percent(lazy, size)} of the time with no skill at all."
    )
    finds = f"finds {number(counts.tp) if counts.tp else 'none'} of the {number(counts.yeses)}"
    cost = (
        f"Right {percent(own, size)} of the time, it {finds if counts.yeses else 'had none to find'} and "
        f"costs {words.money(evaluation.bill())}. "
        f"{sentence(who)}, right {percent(lazy, size)} of the time, "
        f"costs {words.money(evaluation.bill(lazier))}."
    )
    title = f"Accuracy is {percent(own, size)}, {'the same as' if own == lazy else gain} {who}"
    return Figure("accuracy", title, [Text(text), Table(["Rule", "Accuracy"], rows, "duel")], cost)


def metric_table(study: Scored, words: Words) -> Figure:
    evaluation, size = study.evaluation, study.cases.size
    found, counts = study.metrics(evaluation.chosen), evaluation.best.matrix
    false_bill, miss_bill = two_bills(evaluation)
    sums = {key: getattr(counts, key) for key in (*Matrix._fields, "yeses", "noes", "alarms", "size")}
    sums |= {"right": counts.tn + counts.tp, "calm": counts.tn + counts.fn}
    filling = {key: number(value) for key, value in sums.items()} | {"yes": words.yes, "no": words.no}

    def row(key: str) -> Row:
        wording, value = WORDING[key], found[key]
        meaning = (
            wording.meaning.format(**filling) if value.value is not None else f"cannot be counted: {words.why(value)}"
        )
        return [Cell(wording.name, meaning), metric_cell(value, wording.is_share, size), blind_spot(study, words, key)]

    headers = ["Metric", "Value and 95% range", "What it sees of the bill"]
    keys = [key for key in WORDING if key in found]
    main, rest = ([key for key in keys if WORDING[key].is_main == wanted] for wanted in (True, False))
    assert study.price_map
    watch = study.price_map.metric_to_watch
    reason = {
        "accuracy": "both mistakes cost the same, so accuracy moves exactly with the bill",
        "recall": "a miss is the dearer mistake, and recall is the metric that counts misses",
        "precision": "a false alarm is the dearer mistake, and precision is the metric that counts false alarms",
    }[watch]
    body: list[Block] = [
        Table(headers, [row(key) for key in main], "wordy", [main.index(watch)]),
        Folded(f"{len(rest)} more metrics", [Table(headers, [row(key) for key in rest], "wordy")]),
    ]
    if len(evaluation.predictors) > 1:
        rows: list[Row] = [
            [name, *(metric_cell(study.metrics(name).get(key), WORDING[key].is_share, size) for key in main)]
            for name in evaluation.predictors
        ]
        body.append(
            Folded(
                "The main metrics of every predictor",
                [Table(["Predictor", *(WORDING[key].name for key in main)], rows, "wordy")],
            )
        )
    cost = (
        f"Behind these metrics stands a bill of {words.money(false_bill + miss_bill)}: "
        f"{mistakes_priced(counts, false_bill, miss_bill, words)}. At these prices {reason}."
    )
    return Figure("metrics", f"At these prices, {watch} is the metric to watch", body, cost)


def blind_spot(study: Scored, words: Words, key: str) -> str:
    false_bill, miss_bill = two_bills(study.evaluation)
    alarms, misses, both = (words.money(bill) for bill in (false_bill, miss_bill, false_bill + miss_bill))
    return {
        "misses": f"Counts misses ({misses}), not false alarms ({alarms})",
        "alarms": f"Counts false alarms ({alarms}), not misses ({misses})",
        "both": f"Counts both mistakes ({both}), but not their prices",
        "scores": f"Ignores the threshold, and so the bill ({both})",
        "none": f"Sees no mistake, and so none of the bill ({both})",
    }[WORDING[key].sees]


def per_class(study: Scored, words: Words) -> Figure:
    evaluation, cases = study.evaluation, study.cases
    false_bill, miss_bill = two_bills(evaluation)
    counts = evaluation.best.matrix
    averages = [(f"{sentence(name)} average", row) for name, row in study.by_class.averages.items()]
    table = report_table([*zip((words.no, words.yes), study.by_class.classes, strict=True), *averages], words)
    title = f"Only one outcome occurred: {words.yes if counts.yeses else words.no}"
    if cases.rarer:
        recall, specificity = (
            percent(study.metrics(study.chosen)[key].number, cases.size) for key in ("recall", "specificity")
        )
        title = f"It gets {recall} of “{words.yes}” right, and {specificity} of “{words.no}”"
    note = (
        "Each outcome in turn is treated as the one to find. Micro pools all answers; "
        "macro counts both outcomes equally; weighted goes by their size."
    )
    cost = (
        f"{sentence(words.rows)} that turned out {words.yes} make {words.money(miss_bill)} of the bill, and the others "
        f"{words.money(false_bill)}. None of the averages knows these prices."
    )
    return Figure("per-class", title, [table, Text(note, "note")], cost)
