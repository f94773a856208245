"""What does following the advice cost, and do its stated chances come true? Run: python -m benchmarks.decisions

Each run draws a world, and one dataset from it. The true cost of every option is known, by integration or from a very
long sample. Arguments: a factor on the number of runs, then the names of the populations to run.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import norm

from benchmarks.worlds import GROUP_SIZE, logistic
from generator import InputError, evaluate
from generator.cases import Cases, round_scores
from generator.config.schema import Model
from generator.datasets.fitting import Fit
from generator.evaluation.costs import Costs
from generator.evaluation.planning import RuleSettings, plan_log

LONG = 20_000
# The decision's constants were set on seeds up to 3,000. Measure on these, and never tune on them.
FIRST_SEED = 100_000


def skill(random):
    """How many standard deviations a yes scores above a no. A quarter of the predictors have no skill."""
    return 0.0 if random.random() < 0.25 else random.uniform(0.5, 2.5)


def log(random, rows, scale="answers", predictors=1, grouped=False, priced=False):
    """Yes rates of 5% to 60%, and a miss at 1 to 10. Predictors share half of their noise, as do a group's rows."""
    rate, miss, size = random.uniform(0.05, 0.6), random.uniform(1, 10), GROUP_SIZE if grouped else 1
    actual, shared = np.repeat(random.random(rows // size) < rate, size), random.standard_normal(rows // size)
    prior, predictions, traits = np.log(rate / (1 - rate)), {}, {}
    for name in map(str, range(predictors)):
        # A predictor with no skill still speaks as surely as one that has some.
        real, edge = skill(random), random.normal(0, 0.5)
        claimed = real or random.uniform(0.5, 2.5)
        evidence = (np.repeat(shared, size) + random.standard_normal(rows)) / np.sqrt(2) + real * (actual - 0.5)
        stated = {"answers": evidence >= edge, "score": evidence, "probability": logistic(claimed * evidence + prior)}
        predictions[name], traits[name] = round_scores(stated[scale].astype(float)), (real, claimed, edge)
    groups, amounts = np.arange(rows) // size if grouped else None, random.lognormal(-0.5, 1, rows) if priced else None
    cases = Cases(actual, predictions, np.arange(rows), group=groups, miss_amount=amounts)
    evaluation = plan_log(cases, dict.fromkeys(predictions, scale), RuleSettings()).at(Costs.yes_no(miss, 1))

    def true_cost(rule, real, claimed, edge):
        sizes, weights, cutoff = np.ones(1), np.ones(1), rule.cutoff
        if rule.kind == "per_row":
            points, weights = np.polynomial.hermite_e.hermegauss(41)
            sizes, weights = np.exp(points - 0.5), weights / weights.sum()
            cutoff = 1 / (1 + miss * sizes)
        if scale == "probability":
            with np.errstate(divide="ignore"):
                edge = (np.log(np.clip(cutoff, 0, 1)) - np.log1p(-np.clip(cutoff, 0, 1)) - prior) / claimed
        edge = cutoff if scale == "score" else edge
        return (
            rate * miss * sizes * norm.cdf(edge - real / 2) + (1 - rate) * norm.sf(edge + real / 2) * sizes**0
        ) @ weights

    truth = {name: true_cost(evaluation[name].rule, *traits[name]) for name in predictions}
    return evaluation, truth | {"always_no": rate * miss, "always_yes": 1 - rate}


def _true_costs(evaluation, actual, scores, miss, **baselines):
    said = {name: each >= evaluation[name].rule.cutoff for name, each in scores.items()}
    said |= {"always_no": np.zeros(len(actual), bool), "always_yes": np.ones(len(actual), bool), **baselines}
    return {name: np.mean(np.where(actual, miss, 1) * (answers != actual)) for name, answers in said.items()}


def table(random, rows):
    """Five features, which a yes shifts. The truth is what a model trained on the whole table costs on new rows."""
    rate, miss, shift = random.uniform(0.1, 0.6), random.uniform(1, 10), random.standard_normal(5)
    shift *= skill(random) / np.linalg.norm(shift)
    actual = random.random(rows + LONG) < rate
    features = random.standard_normal((rows + LONG, 5)) + np.outer(actual, shift)
    data = dict(zip("abcde", features[:rows].T, strict=True)) | {"actual": actual[:rows]}
    wanted = {"all": {"type": "logistic"}, "two": {"type": "logistic", "features": ["a", "b"]}}
    evaluation = evaluate(data, kind="table", miss=miss, models=wanted).study.evaluation
    scores = {
        name: Fit(name, Model(type="logistic"), 0, own, np.arange(rows), actual[:rows]).scores(own[rows:])
        for name, own in (("all", features), ("two", features[:, :2]))
    }
    return evaluation, _true_costs(evaluation, actual[rows:], scores, miss)


def series(random, periods, entities=10):
    """Values that fade towards their mean, with shocks that hit every entity. The truth is their long future."""
    memory, common, miss = random.uniform(0, 0.9), random.uniform(0, 1), random.uniform(1, 10)
    length = periods + LONG // 4
    values = common * random.standard_normal((length, 1)) + random.standard_normal((length, entities))
    for period in range(1, length):
        values[period] += memory * values[period - 1]
    level = float(np.quantile(values, random.uniform(0.4, 0.95)))
    frame = pd.DataFrame(values[:periods].T, columns=(1950 + np.arange(periods)).astype(str))
    keys = {"kind": "series", "at_least": level, "miss": miss, "models": {"model": {"type": "logistic"}}}
    study = evaluate(frame.rename_axis("country").reset_index(), **keys).study
    questions, seen = study.dataset.questions, study.dataset.questions.answered
    model = Model(type="logistic", features=["value"])
    fitted = Fit("model", model, 0, questions.value[:, None], seen, questions.later[seen] >= level)
    now, later = values[periods:-1].ravel(), values[periods + 1 :].ravel()
    scores = {"model": fitted.scores(now[:, None])}
    return study.evaluation, _true_costs(study.evaluation, later >= level, scores, miss, same_as_last=now >= level)


# Each population's way to draw a dataset, its sizes, and its runs at each.
POPULATIONS = {
    "plain": (log, (20, 100, 1000), 3000),
    "groups": (partial(log, grouped=True), (20, 100, 1000), 2000),
    "scores": (partial(log, scale="score"), (20, 100, 1000), 2000),
    "probabilities": (partial(log, scale="probability"), (20, 100, 1000), 2000),
    "prices per row": (partial(log, scale="probability", priced=True), (20, 100, 1000), 2000),
    "ten predictors": (partial(log, predictors=10), (20, 100, 1000), 2000),
    "tables": (table, (100, 500), 400),
    "series": (series, (25, 60), 600),
}


def outcome(population, size, seed):
    try:
        evaluation, truth = POPULATIONS[population][0](np.random.default_rng([seed, size]), size)
    except InputError:
        # Too few yeses to train on.
        return None
    decision, verdict, best = evaluation.decision, evaluation.verdict, min(truth.values())
    cautious = verdict.predictor if verdict.outcome == "better" else verdict.against
    return {
        "best": best,
        "advice": truth[decision.use] - best,
        "verdict": truth[cautious] - best,
        "chance": decision.chance,
        "right": truth[decision.use] <= best * (1 + 1e-9),
        "regret": decision.regret / evaluation.cases.size,
    }


def summary(outcomes):
    runs = pd.DataFrame(filter(None, outcomes))
    sure = runs[runs.chance >= 0.9]
    return {
        "runs": len(runs),
        "verdict alone": runs.verdict.sum() / runs.best.sum(),
        "advice": runs.advice.sum() / runs.best.sum(),
        "said": runs.chance.mean(),
        "right": runs.right.mean(),
        "sure runs": len(sure),
        "said when sure": sure.chance.mean(),
        "right when sure": sure.right.mean(),
        "stated over real regret": runs.regret.sum() / runs.advice.sum(),
    }


def main(scale="1", *names):
    rows = {}
    with ProcessPoolExecutor() as pool:
        for name in names or POPULATIONS:
            _, sizes, runs = POPULATIONS[name]
            for size in sizes:
                seeds = range(FIRST_SEED, FIRST_SEED + int(runs * float(scale)))
                rows[name, size] = summary(pool.map(partial(outcome, name, size), seeds, chunksize=20))
    print(pd.DataFrame(rows).T.round(3).to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])
