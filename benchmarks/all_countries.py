"""The inflation question for every country. Run: python -m benchmarks.all_countries WORLD_BANK_FILE [PAGE.html]

All the models compete on the validation years. The test years are looked at once, for the winner and the lesson's.
"""

import sys

from generator import evaluate

FEATURES = {
    "momentum": ["value", "change"],
    "memory": ["value", "change", "mean3", "spread3"],
    "long memory": ["value", "change", "lag2", "mean3", "mean5", "mean10", "spread5"],
}
MODELS = {"lesson": {"type": "logistic", "features": ["value"]}} | {
    f"{kind}, {name}": {"type": kind, "features": features}
    for kind in ("logistic", "forest", "boosting")
    for name, features in FEATURES.items()
}


def main(file, page=None):
    report = evaluate(
        file, kind="series", at_least=10, train_until=2005, validate_until=2014, miss=5, models=MODELS, replay=10
    )
    study, results = report.study, report.results
    print(f"{study.dataset.series.entities} countries;", results["periods"])
    for name, answers in study.evaluation.predictors.items():
        print(f"validation bill {study.evaluator.bill(name, answers.rule, study.costs, choosing=True):6.0f}  {name}")
    print("same as last on test:", results["baselines"]["same_as_last"]["cost"])
    for name in (results["verdict"]["predictor"], "lesson"):
        score = results["predictors"][name]
        print(f"{name} on test: {score['cost']}, saving {score['savings']['same_as_last']}")
    print(results["verdict"])
    if page:
        report.save(page)


if __name__ == "__main__":
    main(*sys.argv[1:])
