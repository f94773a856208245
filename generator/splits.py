"""Cuts cases in two or into rounds, so that nothing is scored on the rows that chose it."""

import numpy as np

from generator.cases import CHOOSING, NEITHER, SCORED, Cases, Codes, Floats, Folds, Round

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_EXACT_SHARE_UP_TO = 20_000
# The shares of a log after which a walk forward chooses again. The cases before the first are never scored.
_WALK_STEPS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_LEAST_TO_CHOOSE = 0.1


def cut(cases: Cases, share: float = 0.5, seed: int = 0) -> Folds:
    """About `share` of the cases as validation and the rest as test: by time, else by group, else by chance.

    Cases that cannot be cut come back as validation alone.
    """
    if folds := as_counted(cases):
        return folds if folds.choosing.size and folds.reported.size else Folds(cases, None)
    if (moment := moment_at(cases, share)) is not None:
        folds = cut_at(cases, moment)
        # Groups that span the whole log, such as customers, would leave next to nothing before the cut.
        if folds.choosing.size >= cases.size * share / 2 and not _loses_an_outcome(cases, folds.choosing, moment):
            return folds
    if cases.groups is not None:
        earlier = _groups_by_chance(cases.groups, cases.counts * cases.actual, share, seed)
        folds = Folds(cases.take(earlier), cases.take(~earlier), cut_by="group")
    else:
        drawn = _cases_by_chance(cases, share, seed)
        folds = Folds(cases.recounted(drawn), cases.recounted(cases.counts - drawn), cut_by="chance")
    return folds if folds.choosing.size and folds.reported.size else Folds(cases, None)


def as_counted(cases: Cases) -> Folds | None:
    """The cut that was made while the rows were counted, if one was."""
    if cases.pooled is None or cases.pooled.half is None:
        return None
    half = cases.halves
    lost = cases.size_of(half == NEITHER)
    return Folds(cases.take(half == CHOOSING), cases.take(half == SCORED), cut_by=cases.pooled.cut_by, lost=lost)


def cut_at(cases: Cases, moment: np.datetime64) -> Folds:
    """Test is everything from `moment` on. A group with rows there loses its earlier rows."""
    assert cases.time is not None
    later, earlier = cases.time >= moment, cases.time < moment
    if cases.groups is not None:
        earlier &= np.bincount(cases.groups, later)[cases.groups] == 0
    lost = len(np.unique(cases.origin[~earlier & ~later]))
    return Folds(cases.take(earlier), cases.take(later), cut_by="time", lost=lost)


def in_rounds(cases: Cases, parts: int) -> Folds:
    """Scores every case by choices made without it. Dated cases are walked forward instead, so time is not shuffled."""
    cases = cases.written_out()
    cases, halves = cases.take(np.argsort(fingerprints(cases), kind="stable")), cut(cases)
    if halves.cut_by == "time":
        return _walked_forward(cases)
    if not halves.is_held_out:
        return halves
    part_of = dealt(cases, parts)
    rounds = [Round(cases.take(part_of != part), np.flatnonzero(part_of == part)) for part in np.unique(part_of)]
    return Folds(None, cases, cut_by=halves.cut_by, rounds=tuple(rounds), final=cases, overlap=overlap(len(rounds)))


def overlap(parts: int) -> float:
    """Rounds that share cases err together. This is Nadeau and Bengio's (2003) factor on a variance."""
    return 1 + parts / (parts - 1)


def dealt(cases: Cases, parts: int, seed: int = 0) -> Codes:
    """A part for each case. Whole groups are dealt out in turn, so every part has its share of each outcome."""
    groups = np.arange(len(cases)) if cases.groups is None else cases.groups
    return np.asarray(np.argsort(_shuffled_by_outcome(groups, cases.counts * cases.actual, seed))[groups] % parts)


def _walked_forward(cases: Cases) -> Folds:
    assert cases.time is not None
    moments = sorted({moment for share in _WALK_STEPS if (moment := moment_at(cases, share)) is not None})
    dated = cases.take(~np.isnat(cases.time))
    assert dated.time is not None
    steps = np.searchsorted(np.array(moments), dated.time, "right") - 1
    choosing = [_before(dated, steps, step) for step in range(len(moments))]
    # A large group or a busy day can leave an early step next to nothing to choose on. Scoring starts after it.
    starved = [step for step, each in enumerate(choosing) if each.size < _LEAST_TO_CHOOSE * dated.size]
    first = max(starved, default=-1) + 1
    is_scored = steps >= first
    rounds = [Round(choosing[step], np.flatnonzero(steps[is_scored] == step)) for step in range(first, len(moments))]
    lost = len(np.setdiff1d(cases.origin, dated.origin))
    return Folds(dated.take(~is_scored), dated.take(is_scored), None, "time", lost, tuple(rounds), dated)


def _before(cases: Cases, steps: Codes, step: int) -> Cases:
    """The cases of earlier steps, less the groups that go on into this one."""
    earlier = steps < step
    if cases.groups is not None:
        earlier &= ~np.isin(cases.groups, cases.groups[steps == step])
    return cases.take(earlier)


def _shuffled_by_outcome(groups: Codes, yeses: Floats, seed: int) -> Codes:
    has_yes = np.bincount(groups, yeses) > 0
    order = np.random.default_rng(seed).permutation(len(has_yes))
    return order[np.argsort(has_yes[order], kind="stable")]


def _loses_an_outcome(cases: Cases, kept: Cases, moment: np.datetime64) -> bool:
    """Whether groups took most earlier yeses, or noes, with them, as copies added at the end of a file would."""
    assert cases.time is not None
    if cases.groups is None:
        return False
    earlier = cases.time < moment
    return any(
        kept.size_of(kept.actual == side) < cases.size_of(earlier & (cases.actual == side)) / 4 for side in (0, 1)
    )


def moment_at(cases: Cases, share: float) -> np.datetime64 | None:
    """The date whose start comes nearest to having `share` of the cases before it."""
    if cases.time is None:
        return None
    dated = ~np.isnat(cases.time)
    if cases.size_of(dated) < 0.9 * cases.size or not len(cases):
        return None
    first, _, per_day = cases.days
    used = np.flatnonzero(per_day)
    if len(used) < 2:
        return None
    before = np.cumsum(per_day[used])[:-1]
    return np.datetime64((first + int(used[1 + np.argmin(np.abs(before - share * per_day.sum()))])) * 86_400, "s")


def _groups_by_chance(groups: Codes, yeses: Floats, share: float, seed: int) -> np.typing.NDArray[np.bool_]:
    order = _shuffled_by_outcome(groups, yeses, seed)
    # Dealing the shuffled groups out in turn gives both sides their share of those that hold a yes.
    earlier = np.zeros(len(order), bool)
    earlier[order] = np.diff(np.floor(np.arange(len(order) + 1) * share + 0.5)) > 0
    return earlier[groups]


def _cases_by_chance(cases: Cases, share: float, seed: int) -> Floats:
    """How many of each row's cases go to the earlier side.

    Equal cases are pooled and the pools put in an order of their own, so neither the order of the rows nor
    their coming as counts changes the draw.
    """
    keys = fingerprints(cases)
    order = np.argsort(keys)
    keys, weights = keys[order], cases.counts[order]
    starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
    pools = np.add.reduceat(weights, starts).astype(np.int64)
    random = np.random.default_rng(seed)
    drawn = np.zeros(len(pools), np.int64)
    is_yes = cases.actual[order[starts]].astype(bool)
    for side in (is_yes, ~is_yes):
        total = int(pools[side].sum())
        if total > _EXACT_SHARE_UP_TO:
            drawn[side] = random.binomial(pools[side], share)
        elif total:
            drawn[side] = random.multivariate_hypergeometric(pools[side], int(total * share + 0.5))
    before = np.cumsum(weights) - weights
    quota = np.repeat(before[starts] + drawn, np.diff(np.r_[starts, len(keys)]))
    earlier = np.empty(len(keys))
    earlier[order] = np.clip(quota - before, 0, weights)
    return earlier


def fingerprints(cases: Cases) -> np.typing.NDArray[np.uint64]:
    slices = [codes for _, codes in sorted(cases.slices.items())]
    amounts = [
        None if amount is None else np.nan_to_num(amount, nan=-1)
        for amount in (cases.miss_amount, cases.false_yes_amount)
    ]
    columns = [cases.actual, *cases.predictions.values(), *slices, *amounts, cases.time, cases.group]
    keys = np.zeros(len(cases), np.uint64)
    for column in columns:
        if column is not None:
            keys = (keys ^ (column.astype(np.float64) + 0.0).view(np.uint64)) * _MIXER
            keys ^= keys >> np.uint64(29)
    return keys
