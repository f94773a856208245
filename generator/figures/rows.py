"""The account of a dataset's rows, in one line."""

from generator.pipeline.study import Study
from generator.reading.account import Account
from generator.wording.formats import number


def rows_line(study: Study) -> str:
    account = study.dataset.account
    if account.is_four_counts:
        return f"Four counts, of {study.words.cases(study.dataset.cases.size)}."
    reasons = "; ".join(f"{number(count)} {reason}" for reason, count in account.left_out.items())
    line = (
        f"Rows: {number(account.usable)} used, {number(account.pending)} pending and "
        f"{number(account.left_out.total())} left out{f' ({reasons})' if reasons else ''}."
    )
    return f"{line} {outcomes_line(account.outcomes)}" if account.outcomes else line


def outcomes_line(account: Account) -> str:
    reasons = "; ".join(f"{number(count)} {reason}" for reason, count in account.left_out.items())
    return f"Outcomes: {number(account.usable)} of {number(account.read)} joined{f' ({reasons})' if reasons else ''}."
