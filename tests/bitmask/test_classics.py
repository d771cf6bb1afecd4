import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitmask
from bitmask import bishops, paper
from tests import boards, oracles

FUNCTIONS = {
    "seating": bitmask.max_students,
    "bishops": bitmask.max_bishops,
    "paper": bitmask.max_paper_sum,
}


@pytest.mark.parametrize("name", FUNCTIONS)
@given(data=st.data())
def test_functions_return_the_enumerated_int(name, data):
    rows = data.draw(boards.drawn(name))
    value = FUNCTIONS[name](list(rows))
    assert type(value) is int
    assert value == oracles.answer(name, rows)


@pytest.mark.parametrize(
    "board", [["..x", "..."], [[1, 1, 0], [1, 1, 1]], np.array([[True, True, False], [True] * 3])]
)
def test_forms_of_a_board(board):
    assert bitmask.max_students(board) == 3


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ([], "empty"),
        (["..", "."], "row 1 has 1"),
        (["?"], "unknown symbol"),
        ([1, 0], "row 0 is not"),
        ([".\n."], "unknown symbol"),
        (["." * 40], "beyond the reach"),
    ],
)
def test_bad_boards(board, cause):
    with pytest.raises(ValueError, match=cause):
        bitmask.max_students(board)


def test_a_band_that_would_need_gigabytes_is_refused():
    band = [[174 <= r + c <= 224 for c in range(200)] for r in range(200)]
    with pytest.raises(ValueError, match="beyond the reach"):
        bitmask.max_bishops(band)


def test_the_usual_bit_layouts():
    assert bishops.diagonal_bits((1, 2), 4) == 1 << 3 | 1 << 9
    assert paper.score([[1, 2, 3], [4, 5, 6]], 0b000011) == 12 + 4 + 5 + 36
