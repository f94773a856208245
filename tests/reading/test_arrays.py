"""Rows taken from Arrow's chunks, and scores rounded, against plain Python."""

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from generator.cases import round_scores
from generator.reading.arrays import as_floats, encoded, take_in_order


@given(st.lists(st.lists(st.tuples(st.none() | st.text(max_size=2), st.booleans()), max_size=5), max_size=5))
def test_rows_are_taken_across_chunks(chunks):
    column = pa.chunked_array([[text for text, _ in chunk] for chunk in chunks], pa.string())
    rows = [row for chunk in chunks for row in chunk]
    taken = take_in_order(column, np.flatnonzero([is_wanted for _, is_wanted in rows]))
    assert taken.to_pylist() == [text for text, is_wanted in rows if is_wanted]


@given(st.lists(st.lists(st.sampled_from([None, float("nan"), 0.5, 2.0]), max_size=4), max_size=4))
def test_codes_stand_for_the_cells_of_every_chunk(chunks):
    codes, values = encoded(pa.chunked_array(chunks, pa.float64()))
    names = [repr(value) for value in values.to_pylist()]
    assert [names[code] for code in codes] == [repr(cell) for chunk in chunks for cell in chunk]
    assert len(set(names)) == len(names)


def test_a_long_column_keeps_its_order_as_numbers():
    column = pa.chunked_array(np.array_split(np.arange(300_000).astype(str), 7), pa.string())
    assert np.array_equal(as_floats(column).to_numpy(), np.arange(300_000))


def test_scores_keep_twelve_digits_on_either_side_of_a_power_of_ten():
    near = [1 - 3e-12, 1 - 2e-13, 1 - 1e-16, 1, 1 + 3e-16, 1 + 3e-12, 1 + 2e-11, 3.1415926535897]
    scores = np.outer([float(f"1e{power}") for power in range(-10, 20)], near).ravel()
    assert round_scores(scores).tolist() == [float(f"{score:.12g}") for score in scores]
