"""Writes data/churn/: invented scores of two models, a file for each month, and outcomes that come in late."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

FOLDER = Path(__file__).resolve().parent.parent / "data" / "churn"
FIRST_DAY, DAYS, CUSTOMERS_A_DAY = np.datetime64("2026-01-01"), 212, 32


def invented():
    random = np.random.default_rng(0)
    day = np.arange(DAYS * CUSTOMERS_A_DAY) // CUSTOMERS_A_DAY
    risk = random.normal(-2.2, 1.7, len(day))
    seen_by_old = -2.2 + 0.7 * (risk + 2.2 + random.normal(0, 1.1, len(day)))
    log = pd.DataFrame({"customer": 10_000 + np.arange(len(day)), "date": FIRST_DAY + day})
    log = log.assign(new=expit(risk).round(3), old=expit(seen_by_old).round(3))
    log["churned"] = np.where(random.random(len(day)) < expit(risk), "yes", "no")
    # In June a faulty join gave the new model other customers' features.
    june = log.date.dt.month == 6
    log.loc[june, "new"] = random.permutation(log.new[june])
    # Those who leave say so at once. That the others stayed is known only after a month.
    is_known = (log.date.dt.month < 7) | (log.churned == "yes")
    return log.drop(columns="churned"), log.loc[is_known, ["customer", "churned"]]


if __name__ == "__main__":
    scores, outcomes = invented()
    (FOLDER / "scores").mkdir(parents=True, exist_ok=True)
    for month, rows in scores.groupby(scores.date.dt.strftime("%Y-%m")):
        rows.to_csv(FOLDER / "scores" / f"{month}.csv", index=False, lineterminator="\n")
    outcomes.to_csv(FOLDER / "outcomes.csv", index=False, lineterminator="\n")
