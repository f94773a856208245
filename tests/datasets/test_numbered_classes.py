import numpy as np
import pytest
from helpers import chosen

from generator import InputError, evaluate

ACTUAL, SAID = np.tile([0, 1, 2, 9, 12, 12], 5), np.tile([0, 1, 9, 9, 12, 2], 5)


@pytest.mark.parametrize("spelling", ["%.18e", "%.2E", "%f", "%.1f"])
def test_a_class_number_is_the_same_however_a_program_writes_it(spelling):
    results = evaluate([spelling % each for each in ACTUAL], SAID, kind="classes").results
    assert chosen(results)["cost"]["value"] == (ACTUAL != SAID).sum()


def test_a_spreadsheet_error_is_not_taken_for_a_class():
    with pytest.raises(InputError, match='"#DIV/0!" could be a class or a gap'):
        evaluate(["#DIV/0!", *map(str, ACTUAL[1:])], SAID, kind="classes")
