"""The shipped `world` dataset, replayed over 1980-2024. Run: python -m benchmarks.all_countries"""

import tomllib
from dataclasses import replace
from pathlib import Path

from generator.config.validation import validate_dataset
from generator.evaluation.analyses.replay import decades
from generator.pipeline.run import run

ROOT = Path(__file__).resolve().parent.parent


def main():
    study = run(validate_dataset(tomllib.loads((ROOT / "digest.toml").read_text("utf-8"))["datasets"]["world"]), ROOT)
    dataset = study.dataset
    folds = dataset.forecaster.replayed_from(dataset.questions.panel.calendar.last_of("1980", "start")).folds
    for threshold in ("break-even", "tuned"):
        found = study.plan(folds, dataset.scales, replace(study.settings, threshold=threshold)).at(study.costs)
        print(f"{threshold}, {found.cases.size:,} forecasts: {found.verdict.outcome}")
        for name in (*found.predictors, "same_as_last"):
            saving = "" if name == "same_as_last" else study.words.money.saved(found.saving(name, "same_as_last"))
            print(f"{found.bill(name):8,.0f}  {name} {saving}")
        for each in decades(found):
            print(
                f"  {each.first}-{each.last}: {each.bills[found.chosen]:.0f} against {each.bills['same_as_last']:.0f}"
            )


if __name__ == "__main__":
    main()
