"""Counts the rows into cells that the evaluator takes as cases.

Scores, days and slices in one table would make too many cells. So the scores are counted first, in bins. Once the
rules are chosen, their answers are counted by day and by slice.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa

from generator.cases import CHOOSING, SCORED, Cases, Floats, Pooled, round_scores
from generator.config.prices import PricePair
from generator.config.schema import LogConfig
from generator.counting import bins
from generator.counting.bins import Ruler, at_least
from generator.counting.cut import BUNDLES, GROUP, Cut, by_lot
from generator.counting.frames import CASES, Frame
from generator.counting.needs import Config, Needs
from generator.counting.survey import Survey
from generator.datasets.dataset import Dataset
from generator.evaluation.binned import area_slack
from generator.evaluation.evaluation import AMOUNT_ALONE
from generator.evaluation.policies import Rule, rounded
from generator.evaluation.ranking import Ranking
from generator.reading import arrays

Summed = dict[str, tuple[str, nw.Expr]]
# The cells are planned to be fewer than this. Most combinations are empty, so they come out well below it.
PLANNED_CELLS = 1_000_000
_MISTAKES = {"false_yes": False, "miss": True}
_ABOVE_ZERO = 1e-280
_MOST_SLACK = 0.002


@dataclass(frozen=True)
class Counter:
    config: Config
    needs: Needs
    survey: Survey
    sample: Dataset
    cut: Cut

    @cached_property
    def frame(self) -> Frame:
        scores = {self._key_of(name): self._as_chance_of_yes(name) for name in self.needs.scores}
        amounts = {mistake: self._net(self._sides[mistake]) for mistake in self.amounts}
        return self.cut.frame.with_columns(scores | amounts)

    def score(self, name: str) -> nw.Expr:
        return nw.col(self._key_of(name))

    @cached_property
    def amounts(self) -> dict[str, nw.Expr]:
        """For each mistake that takes its amount from a column."""
        return {mistake: nw.col(mistake) for mistake, side in self._sides.items() if side.columns}

    @cached_property
    def stake(self) -> nw.Expr:
        miss, false_yes = (self.amounts.get(mistake, nw.lit(1.0)) for mistake in ("miss", "false_yes"))
        return nw.when(self.is_yes).then(miss).otherwise(false_yes)

    @cached_property
    def is_yes(self) -> nw.Expr:
        return self.survey.outcome_is(True)

    def says_yes(self, name: str, rule: Rule) -> nw.Expr:
        """Of a predictor with scores, or of the amount alone."""
        if rule.threshold is not None:
            return at_least(self.score(name), rule.threshold)
        if rule.constant is not None:
            return self.score(name).is_null() | bool(rule.constant)
        cases = self.survey.dataset.cases
        chance = nw.lit(cases.yeses / cases.size, nw.Float64) if name == AMOUNT_ALONE else self.score(name)
        miss, false_yes = (
            self.amounts.get(mistake, nw.lit(1.0)) * price
            for mistake, price in zip(("miss", "false_yes"), self._prices, strict=True)
        )
        return ((chance * miss >= (1 - chance) * false_yes * (1 - 1e-11)) & (miss > 0)).fill_null(False)

    @cached_property
    def fineness(self) -> int:
        others = 2 ** (1 + len(self.needs.labels) + len(self._lottery)) * (
            BUNDLES / 2 if self.cut.group is not None else 1
        )
        for mistake in self.amounts:
            others *= len(np.unique(np.frexp(getattr(self.sample.cases, f"{mistake}_amount"))[1]))
        decades = [self._ruler(name).decades_among(self.sample.cases.predictions[name]) for name in self.needs.scores]

        def fits(fineness: int) -> bool:
            cells = others * math.prod(fineness * each for each in decades)
            return min(cells, self.survey.dataset.cases.size) <= PLANNED_CELLS

        return next(filter(fits, bins.FINENESS), bins.FINENESS[-1])

    def by_score(self) -> Cases:
        by_row = [*self._probabilities, AMOUNT_ALONE] if self.amounts and self._probabilities else []
        keys = {f"says{place}": self.says_yes(name, Rule("per_row")) for place, name in enumerate(by_row)}
        for mistake, amount in self.amounts.items():
            # Blanks and zeros keep cells of their own: they tell whether the amounts were known beforehand.
            size = nw.when(amount != 0).then(amount.abs()).log(2).floor()
            keys |= {f"size_{mistake}": size, f"is_above_{mistake}": amount > 0}
        table, cases = self._in_bins(self.needs.scores, self.fineness, keys)
        assert cases.pooled
        pooled = replace(
            cases.pooled,
            per_row={name: floats(table[f"says{place}"]) > 0 for place, name in enumerate(by_row)},
            prices=self._prices if by_row else None,
            finer={name: self._in_bins([name], bins.FINENESS[0], {})[1] for name in self._coarse(cases)},
        )
        predictions = {name: cases.predictions[name] for name in self.sample.scales}
        return replace(cases, predictions=predictions, time=self._first_and_last_days(pooled.half), pooled=pooled)

    def _coarse(self, cases: Cases) -> list[str]:
        """The predictors whose bins leave their ROC area in doubt. Each is worth a pass of its own."""
        if self.fineness == bins.FINENESS[0] or not cases.rarer:
            return []
        return [name for name in self.needs.scores if area_slack(Ranking.of(cases, name)) > _MOST_SLACK]

    def _in_bins(self, names: list[str], fineness: int, keys: dict[str, nw.Expr]) -> tuple[pa.Table, Cases]:
        """Where the scores crowd in a few bins, they are counted again with those cut up."""
        edges = {name: self._edges(name) for name in names}
        table, cases = self._between(edges, fineness, keys)
        assert cases.pooled
        sampled, found = self.sample.cases.predictions, cases.pooled.bins
        more = {name: edges[name] | bins.further_edges(found[name], sampled[name], fineness) for name in names}
        return (table, cases) if more == edges else self._between(more, fineness, keys)

    def _between(self, given: dict[str, set[float]], fineness: int, keys: dict[str, nw.Expr]) -> tuple[pa.Table, Cases]:
        """For each of these predictors, in its ruler's bins and at its given edges."""
        frame, keys = self.frame, {"half": self.cut.half} | keys
        summed: Summed = {}
        for place, name in enumerate(given):
            key = f"bin{place}"
            frame = self._ruler(name).with_bins(frame, key, self.score(name), fineness, sorted(given[name]))
            keys[key] = nw.col(key)
            summed |= {f"{how}{place}": (how, self.score(name)) for how in ("sum", "min", "max")}
            summed |= {f"{metric}{place}": ("sum", loss) for metric, loss in self._losses(name).items()}
        table, cases = self.count("scores", frame, keys, summed)
        predictions, found = dict(cases.predictions), {}
        losses: dict[tuple[str, str], Floats] = {}
        for place, name in enumerate(given):
            edges, sums, lows, highs = (floats(table[f"{part}{place}"]) for part in ("bin", "sum", "min", "max"))
            predictions[name], found[name] = bins.pooled(edges, cases.counts, sums, lows, highs)
            losses |= {(metric, name): _mean(table, f"{metric}{place}") for metric in self._losses(name)}
        assert cases.pooled
        half = floats(table["half"]).astype(np.intp)
        pooled = replace(cases.pooled, bins=found, losses=losses, half=half, cut_by=self.cut.by)
        return table, replace(cases, predictions=predictions, pooled=pooled)

    def count(self, what: str, frame: Frame, keys: dict[str, nw.Expr], summed: Summed) -> tuple[pa.Table, Cases]:
        """By these keys and by outcome, answers and group. The cases have their amounts, and no scores yet."""
        labels = {f"label{place}": frame.column(name) for place, name in enumerate(self.needs.labels)}
        groups = {} if self.cut.group is None else {GROUP: self.cut.group}
        summed = summed | {name: ("sum", values) for name, values in self._priced.items()}
        table = frame.count(what, labels | groups | self._lottery | keys, **summed)
        read = {name: self.survey.read(name, table[key]) for name, key in zip(self.needs.labels, labels, strict=True)}
        actual, counts = read.pop(self.needs.roles.actual), floats(table[CASES])
        means = {name: _mean(table, name) for name in self._priced}
        cases = Cases(
            actual,
            read,
            np.arange(len(table)),
            counts,
            arrays.encoded(table[GROUP])[0] if groups else None,
            right_amount=means.get("right"),
            **self._known_amounts(means, actual),
        )
        unevenness = None
        if cases.stake is not None:
            unevenness = np.maximum(means["squares"] / np.where(cases.stake != 0, cases.stake**2, 1), 1)
        lottery = floats(table["lottery"]) > 0 if self._lottery else None
        pooled = Pooled(unevenness=unevenness, lottery=lottery, groups=self.cut.groups, group_size=self.cut.group_size)
        return table, replace(cases, pooled=pooled)

    def of_rows(self, table: pa.Table) -> Cases:
        """A case for each of these rows of the frame."""
        read = {name: self.survey.read(name, table[self.frame.id_of(name)]) for name in self.needs.labels}
        read |= {name: round_scores(floats(table[self._key_of(name)])) for name in self.needs.scores}
        actual = read.pop(self.needs.roles.actual)
        amounts = self._known_amounts({mistake: floats(table[mistake]) for mistake in self.amounts}, actual)
        return Cases(actual, read, np.arange(len(table)), **amounts)

    def _key_of(self, score: str) -> str:
        return f"score{self.needs.scores.index(score)}"

    def _as_chance_of_yes(self, name: str) -> nw.Expr:
        """As the evaluator takes it: a share and not a percentage, and rising as yes gets likelier."""
        assert self.sample.log
        notation, values = self.sample.log.notations[name], self.cut.frame.number(name)
        values = values / 100 if notation.is_percent else values
        if not notation.is_turned:
            return values
        return (1 - values).round(14) if name in self._probabilities else 0 - values

    def _known_amounts(self, amounts: Mapping[str, Floats], actual: Any) -> dict[str, Any]:
        """The reader blanks an amount that could not be known beforehand, as it did in the sample."""
        found, sampled = {}, self.sample.cases
        for mistake in self.amounts:
            key, own = f"{mistake}_amount", _MISTAKES[mistake]
            is_blanked = (
                self._sides[mistake].has_right_price and np.isnan(getattr(sampled, key)[sampled.actual != own]).all()
            )
            found[key] = np.where(is_blanked & (actual != own), np.nan, amounts[mistake])
        return found

    @cached_property
    def _lottery(self) -> dict[str, nw.Expr]:
        """The key that draws as many rows as a limit allows. Drawing whole cells would be too coarse."""
        limit, log = getattr(self.config, "limit", None), self.survey.dataset.log
        if limit is None or log is None or limit.min_precision:
            return {}
        share = limit.min_recall or limit.max_alarm_share or limit.max_alarms_per_day / (log.cases_a_day or 1)
        return {"lottery": by_lot(share)}

    @cached_property
    def _sides(self) -> dict[str, PricePair]:
        config = self.config
        return {mistake: config.cost.side(mistake) for mistake in _MISTAKES} if isinstance(config, LogConfig) else {}

    @property
    def _prices(self) -> tuple[float, float]:
        return self._sides["miss"].error_price, self._sides["false_yes"].error_price

    @property
    def _probabilities(self) -> list[str]:
        return [name for name in self.needs.scores if self.sample.scales[name] == "probability"]

    def _price(self, given: float | str) -> nw.Expr:
        return self.cut.frame.number(given) if isinstance(given, str) else nw.lit(given, nw.Float64)

    def _net(self, side: PricePair) -> nw.Expr:
        if not side.has_right_price:
            return self._price(side.wrong)
        return self._price(side.wrong) * side.wrong_times - self._price(side.right) * side.right_times

    @cached_property
    def _priced(self) -> dict[str, nw.Expr]:
        """What is summed in every cell."""
        if not self.amounts:
            return {}
        found = self.amounts | {"squares": self.stake * self.stake}
        if self.sample.cases.right_amount is not None:
            of_no, of_yes = (
                self._price(side.right if isinstance(side.right, str) else 0.0) * side.right_times
                for side in self._sides.values()
            )
            found["right"] = nw.when(self.is_yes).then(of_yes).otherwise(of_no)
        return found

    def _losses(self, name: str) -> dict[str, nw.Expr]:
        if name not in self._probabilities:
            return {}
        given = nw.when(self.is_yes).then(self.score(name)).otherwise(1 - self.score(name))
        return {"brier": (1 - given) * (1 - given), "log_loss": 0 - given.clip(lower_bound=_ABOVE_ZERO).log()}

    def _ruler(self, name: str) -> Ruler:
        if name in self._probabilities:
            return Ruler(0, True)
        return Ruler.spanning(*self.survey.extent(name), self.sample.cases.predictions[name])

    def _edges(self, name: str) -> set[float]:
        """The thresholds that follow from the config alone. A chance of exactly 0 has a bin of its own."""
        assert isinstance(self.config, LogConfig)
        given, (miss, false_yes) = self.config.threshold, self._prices
        edges = [*self.config.thresholds, *(given.values() if isinstance(given, dict) else [given])]
        if name in self._probabilities:
            edges += [false_yes / (false_yes + miss), *([_ABOVE_ZERO] if self.survey.extent(name)[0] == 0 else [])]
        return {rounded(edge) for edge in edges if isinstance(edge, float)}

    def _first_and_last_days(self, half: Any) -> Any:
        """These cells have no days of their own. Between them, they carry the dates that each half spans."""
        surveyed = self.survey.dataset.cases.time
        if surveyed is None or np.isnat(surveyed).all():
            return None
        time, start = np.full(len(half), np.datetime64("NaT", "s")), self.cut.start
        for side in (CHOOSING, SCORED):
            days = surveyed if start is None else surveyed[(surveyed >= start) == (side == SCORED)]
            if len(cells := np.flatnonzero(half == side)):
                time[cells], time[cells[0]] = np.nanmax(days), np.nanmin(days)
        return time


def floats(column: Any) -> Floats:
    """NaN for null."""
    return arrays.to_numpy(column.cast(pa.float64()).fill_null(math.nan), np.float64)


def _mean(table: pa.Table, name: str) -> Floats:
    return floats(table[name]) / floats(table[CASES])
