"""From a config's prices to the matrix of costs."""

import numpy as np

from generator.config.schema import AnyConfig, ClassesConfig
from generator.datasets.classes import class_key
from generator.errors import InputError, quoted, setting, suggestion
from generator.evaluation.costs import Costs


def costs_of(config: AnyConfig, classes: list[str]) -> Costs:
    if config.kind == "classes":
        return _class_costs(config, classes)
    return Costs.yes_no(config.cost.side("miss").error_price, config.cost.side("false_yes").error_price)


def _class_costs(config: ClassesConfig, classes: list[str]) -> Costs:
    key_of = class_key(config)
    code_of = {key_of(name): code for code, name in enumerate(classes)}
    prices = (1 - np.eye(len(classes))) * config.cost.default
    for pair in config.cost.pairs:
        for name in (pair.actual, pair.said):
            if key_of(name) not in code_of:
                raise InputError(
                    f"cost.pairs: no row has the class {quoted(name)}.{suggestion(name, classes)} "
                    f"If it is a class that has not occurred yet, declare it with {setting('labels', [name])}."
                )
        if key_of(pair.actual) == key_of(pair.said):
            raise InputError(f"cost.pairs: {quoted(pair.actual)} said as itself is no mistake. Remove that pair.")
        prices[code_of[key_of(pair.actual)], code_of[key_of(pair.said)]] = pair.price
    return Costs(prices)
