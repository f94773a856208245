"""What yes and no are called when either holds several classes."""

import pytest

from generator import evaluate

PETS = ["cat", "dog", "bird", "fish"] * 5


@pytest.mark.parametrize(
    ("keys", "yes", "no"),
    [
        ({"yes": "cat", "no": ["dog", "bird", "fish"]}, "cat", "not cat"),
        ({"yes": ["cat", "dog"], "no": ["bird", "fish"]}, "cat or dog", "neither cat nor dog"),
        ({"yes": ["cat", "dog", "bird"], "no": "fish"}, "cat or dog or bird", "fish"),
        ({"yes": ["cat", "dog"], "no": ["bird", "fish"], "words": {"yes": "furry"}}, "furry", "not furry"),
        ({"yes": "cat", "no": ["dog", "bird", "fish"], "words": {"no": "other"}}, "cat", "other"),
    ],
)
def test_one_label_never_stands_for_several_classes(keys, yes, no):
    words = evaluate(PETS, PETS, **keys).study.words
    assert (words.yes, words.no) == (yes, no)


def test_a_label_that_only_the_predictions_use_is_no_outcome():
    report = evaluate(["late", "early"] * 5, ["high", "no"] * 5, yes=["late", "high"], no=["early", "no"])
    assert (report.study.words.yes, report.study.words.no) == ("late", "early")
