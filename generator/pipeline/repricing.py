"""A study at other prices, without reading its files or training its models again."""

from dataclasses import replace

from generator.config.prices import RIGHT_ANSWER, ClassCost, Cost
from generator.config.schema import AnyConfig
from generator.pipeline.prices import costs_of
from generator.pipeline.study import Scored, Study


def repriced(study: Study, config: AnyConfig) -> Study | None:
    """None where this config would make other cases of the same files."""
    dataset = study.dataset
    # An engine counts a log at the thresholds that the prices give.
    if not isinstance(study, Scored) or dataset.counted:
        return None
    is_the_rest_the_same = dataset.config.model_copy(update={"cost": config.cost}) == config
    if not is_the_rest_the_same or _part_in_the_cases(config.cost) != _part_in_the_cases(dataset.config.cost):
        return None
    costs = costs_of(config, dataset.classes)
    study.evaluator.forget_all_but(costs.stops(study.cases.stake is not None) if study.cases.is_yes_no else [costs])
    return replace(study, dataset=replace(dataset, config=config), costs=costs)


def _part_in_the_cases(cost: Cost | ClassCost) -> object:
    """A price column gives the cases their amounts, and unequal prices add a predictor among classes."""
    if isinstance(cost, ClassCost):
        return bool(cost.pairs)
    return [side if side.columns else None for side in map(cost.side, RIGHT_ANSWER)]
