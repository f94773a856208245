"""Do the ranges cover, and is the verdict honest? Run: python -m benchmarks.ranges"""

import itertools
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.worlds import World
from generator.evaluation.metrics import metric
from generator.evaluation.planning import RuleSettings, plan_log
from generator.evaluation.policies import BreakEven

SIZES = (20, 100, 1_000, 100_000)
WORLDS = [World(*values) for values in itertools.product((0.02, 0.1, 0.5), (1, 5, 50), (False, True), (False, True))]


def coverage(world, rows, runs, seed=0):
    """For each quantity: how often its range held the truth, how often it was given, and its relative width."""
    random = np.random.default_rng([seed, rows])
    (_, fp, fn, tp), cost = world.rates(BreakEven(world.lognormal).rule(world.costs))
    baselines = {"always_no": world.yes_rate * world.miss, "always_yes": 1 - world.yes_rate}
    rival = min(baselines, key=baselines.get)
    truths = {"bill": cost * rows, "saving": (baselines[rival] - cost) * rows}
    truths |= {"precision": tp / (tp + fp), "recall": tp / (tp + fn)}
    found = {key: [] for key in truths}
    for _ in range(runs):
        evaluation = plan_log(world.draw(rows, random), {"model": "probability"}, RuleSettings("break-even")).at(
            world.costs
        )
        found["bill"].append(evaluation.cost("model"))
        found["saving"].append(evaluation.saving("model", rival))
        for key in ("precision", "recall"):
            found[key].append(metric(evaluation.best.tally, key))
    results = []
    for key, estimates in found.items():
        given = np.array([(each.low, each.high) for each in estimates if each.low is not None]).reshape(-1, 2)
        values = [each.value for each in estimates if each.value is not None]
        held = int(((given[:, 0] <= truths[key]) & (truths[key] <= given[:, 1])).sum())
        # The width that someone who knew the true spread would need. It is 0 where nearly every log is alike.
        needed = np.ptp(np.quantile(values, [0.025, 0.975])) if values else 0
        width = np.median(np.diff(given)) / needed if needed and len(given) else np.nan
        results.append({"quantity": key, "held": held, "given": len(given), "defined": len(values), "width": width})
    return results


def called_better(world, rows, runs, predictors=1, useful=False, seed=0):
    """Without `useful`, the scores come from other cases, and so know nothing of these outcomes."""
    random = np.random.default_rng([seed, rows, predictors])
    wins = 0
    for _ in range(runs):
        cases = world.draw(rows, random)
        if not useful:
            scores = {str(index): world.draw(rows, random).predictions["model"] for index in range(predictors)}
            cases = replace(cases, predictions=scores)
        scales = dict.fromkeys(cases.predictions, "probability")
        # Both ways of running: the default rule, and every row scored at break-even.
        wins += np.array(
            [
                plan_log(cases, scales, RuleSettings(rule)).at(world.costs).verdict.outcome == "better"
                for rule in (None, "break-even")
            ]
        )
    return wins / runs


def _setting(world, rows, scale):
    runs = int((400 if rows > 1000 else 1000) * scale)
    few = int((20 if rows > 1000 else 200) * scale)
    about = {
        "rows": rows,
        "yes": world.yes_rate,
        "miss": world.miss,
        "grouped": world.grouped,
        "lognormal": world.lognormal,
    }
    cost = world.rates(BreakEven(world.lognormal).rule(world.costs))[1]
    verdicts = {
        "no skill": called_better(world, rows, few).max(),
        "best of ten": called_better(world, rows, few // 2, 10).max(),
        "useful": called_better(world, rows, few // 2, useful=True)[0],
        "true saving": 1 - cost / min(world.yes_rate * world.miss, 1 - world.yes_rate),
    }
    return [about | row for row in coverage(world, rows, runs)], about | verdicts


def main(scale=1.0):
    worlds, sizes = zip(*itertools.product(WORLDS, SIZES), strict=True)
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(_setting, worlds, sizes, itertools.repeat(scale)))
    ranges = pd.DataFrame([row for rows, _ in results for row in rows])
    # A setting that gave under 100 ranges has too few to judge: at 2% yes, most 20-row logs never say yes.
    ranges["coverage"] = (ranges.held / ranges.given).where(ranges.given >= 100 * scale)
    ranges["refused"] = 1 - ranges.given / ranges.defined
    summary = {"mean": ("coverage", "mean"), "worst": ("coverage", "min"), "judged": ("coverage", "count")}
    summary |= {"width": ("width", "median"), "refused": ("refused", "mean")}
    print(ranges.groupby(["quantity", "rows"]).agg(**summary).round(3), end="\n\n")
    print("Under 90%:", ranges[ranges.coverage < 0.9].round(3).to_string(), sep="\n", end="\n\n")
    verdicts = pd.DataFrame([row for _, row in results])
    print(verdicts.groupby("rows")[["no skill", "best of ten"]].agg(["mean", "max"]).round(3), end="\n\n")
    print("Found, where the true saving is a fifth or more:")
    print(verdicts[verdicts["true saving"] >= 0.2].groupby(["grouped", "rows"]).useful.agg(["mean", "min"]).round(2))


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
