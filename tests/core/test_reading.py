import re
import tracemalloc
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpsolve import InputError
from cpsolve.contest.catalogue import find
from cpsolve.contest.grid.reading import as_board, read_boards
from cpsolve.core.text import MAX_FILE_BYTES, read_file
from tests import boards
from tests.support import every_problem, seeds

CLEAN = {
    "seating": ("1\n2 3\n..x\nx..\n", ["..x", "x.."]),
    "bishops": ("3\n1 1 0\n0 1 1\n1 0 1\n", ["110", "011", "101"]),
    "paper": ("2 3\n123\n045\n", ["123", "045"]),
}
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "mixed ends": lambda text: text.replace("\n", "\r\n", 1).replace("\n", "\r", 2),
    "no final newline": str.rstrip,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "indented": lambda text: " \t" + text.replace("\n", "  \n \t"),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "cp949 title": lambda text: f"예제 입력 1\n{text}".encode("cp949"),
    "title": lambda text: f"Sample Input\n\n{text}",
    "fence": lambda text: f"# Input\n```text\n{text}```\n",
    "web spaces": lambda text: text.replace(" ", "\u00a0").replace("\n", "\u200b\n"),
    "full width": lambda text: re.sub("[!-~]", lambda it: chr(ord(it[0]) + 0xFEE0), text),
    "flattened": lambda text: " ".join(text.split()),
    "commas": lambda text: text.replace(" ", ",").replace("\n", ",,\n"),
    "semicolons": lambda text: text.replace(" ", "; "),
    "tabs": lambda text: text.replace(" ", "\t"),
}


def read(name, text, **options):
    form = find(name).reader.format
    data = text if isinstance(text, bytes) else text.encode()
    return [form.rows(board) for board in read_boards(data, form, **options).boards]


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize("how", SAVED)
def test_files_as_people_save_them(name, how):
    text, rows = CLEAN[name]
    assert read(name, SAVED[how](text)) == [rows]


@pytest.mark.parametrize(
    ("name", "text", "rows"),
    [
        ("seating", "2 3\n.X#\n. . x\n", [".xx", "..x"]),
        ("seating", "..x\n…\n", ["..x", "..."]),
        ("seating", '[["#","."],\n [".","."]]', ["x.", ".."]),
        ("seating", "Input: seats = [['#', '.']]", ["x."]),
        ("seating", '"2","2"\n".","x"\n".","."\n', [".x", ".."]),
        ("bishops", "2 3\n110\n0,1,1\n", ["110", "011"]),
        ("bishops", "1 1 0\n0 1 1\n", ["110", "011"]),
        ("bishops", "[[1, 0], [true, false]]", ["10", "10"]),
        ("bishops", "1 1\n1\n", ["1"]),
        ("paper", 'Example\n{"123", "312"}', ["123", "312"]),
        ("paper", "[Input]\n1 2\n3 4\n", ["34"]),
        ("paper", "1 1 8", ["8"]),
        ("paper", "123\n312\n", ["123", "312"]),
        ("paper", "7", ["7"]),
        ("paper", "Sample Input\n2 2 12 34\n", ["12", "34"]),
        ("seating", '["00", "00"]', ["xx", "xx"]),
    ],
)
def test_other_forms(name, text, rows):
    assert read(name, text) == [rows]


def test_a_skipped_title_is_noted():
    notes = read_boards(b"Sample Input\n1 1\n8", find("paper").reader.format).notes
    assert notes == ["line 1: skipped the title 'Sample Input'"]


def test_no_size_reads_bare_rows():
    assert read("bishops", "11\n10\n", no_size=True) == [["11", "10"]]
    assert read("paper", "1 2\n3 4\n", no_size=True) == [["12", "34"]]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("seating", "", "line 1: the input is empty"),
        ("seating", "1\n2 3\n...\n..\n", "line 4: this row has 2 cells, not 3"),
        ("seating", "1\n2 3\n...\n.o.\n", "line 4: cell 2 is 'o'"),
        ("seating", "1\n3 1\n.\n.\n", "line 4: the input ends here, after 2 of the 3 rows"),
        ("seating", "1\n1 1\n.\n.\n", "line 4: too many rows or boards"),
        ("seating", "2\n1 1\n.\n", "line 3: .* before the size .* of board 2"),
        ("seating", "2\n2 1\n.\n1 1\n.\n", "line 4: board 1 of 2 has only 1 of its 2 rows"),
        ("seating", "0\n", "line 1: the number of boards is 0"),
        ("seating", "..\n\n..\n", "line 2: a blank line"),
        ("seating", "oo.\n...\n", "line 1: cell 1 is 'o'"),
        ("seating", "2001 2000\n", "line 1: .* limit of 4,000,000 cells"),
        ("seating", '[["."],\n[".","."]]', "line 2: this row has more than 1 cell"),
        ("seating", '[["."],\n["."]', "line 2: the array is never closed"),
        ("seating", '[["."]]\n[["."]]', "line 2: .* follows the end of the array"),
        ("seating", "[" * 5000, "line 1: the array is"),
        ("seating", "```\n.\n```\n4\n", "line 4: '4' follows the closing fence"),
        ("bishops", "11\n10\n", "line 2: .*--no-size"),
        ("bishops", "3 1 1 1 1", "line 1: the input ends here, after 1 of the 3 rows"),
        ("bishops", "2\n1,,0\n1,1\n", "line 2: a cell between two separators is empty"),
        ("bishops", "9" * 5000 + "\n1\n", "line 1: .* limit"),
        ("paper", "1 2\n3 4\n5 6\n", "line 3: too many rows.*--no-size"),
        ("paper", "12a\n345\n", "line 1: cell 3 is 'a'"),
        ("paper", "1 2\n10 2\n", "line 2: cell 1 is '10'"),
        ("paper", "1 1\n²\n", "line 2: cell 1 is '²'"),
        ("paper", "```123\n456\n```\n", "line 1: '123' is on the fence's line"),
        ("seating", "```xx\n..\n```\n", "line 1: 'xx' is on the fence's line"),
        ("paper", "1\t\t2\t3\n4\t5\t\t6\n", "line 1: a cell between two separators"),
        ("paper", "O O\n1 2\n3 4\n", "line 1: cell 1 is 'O'"),
        ("paper", "Input: 2 2\n1 2\n3 4\n", "line 1: cell 1 is 'Input:'"),
        ("paper", "2 2\n12\n34\n\0", "line 4: too many rows"),
        ("paper", "[" + "[0],\n" * 500, "line 101: .* limit of 100 cells a side"),
        ("paper", "0 3\n", "line 1: a 0×3 board has no cells"),
        ("paper", "1 101\n", "line 1: .* limit of 100 cells a side"),
        ("paper", "1\n" * 500, "line 101: .* limit of 100 cells a side"),
        ("paper", b"PK\x03\x04\x00\x00", "line 1: this is not a text file"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_broken_files_name_the_line_and_the_cause(name, text, message):
    with pytest.raises(InputError, match=f"^{message}"):
        read(name, text)


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 64 MB"):
        read_file(tmp_path / "huge")


@pytest.mark.parametrize(
    "board",
    [
        [".x", ".."],
        ".x\n..",
        ["10", "11"],
        [[".", "#"], [".", "."]],
        [[1, 0], [True, 1.0]],
        np.array([[True, False], [True, True]]),
        np.array([[1, 0], [1, 1]], dtype=np.int8),
        np.array([".x", ".."]),
    ],
)
def test_python_boards(board):
    assert as_board(board, find("seating").reader.format).tolist() == [[True, False], [True, True]]


@pytest.mark.parametrize(
    "board",
    [
        [],
        [""],
        None,
        3,
        [1, 0],
        [[2]],
        [[0.5]],
        [[10**5000]],
        [[[1]]],
        ["..", "."],
        {"."},
        [".\n."],
    ],
    ids=range(12),
)
def test_bad_python_boards(board):
    with pytest.raises(InputError):
        as_board(board, find("seating").reader.format)


def test_a_data_frame_gives_its_values_and_not_its_labels():
    frame = pd.DataFrame([[9, 8], [7, 6]], columns=["1", "2"])
    assert as_board(frame, find("paper").reader.format).tolist() == [[9, 8], [7, 6]]


@every_problem
@given(data=st.data())
def test_what_is_written_reads_back(problem, data):
    rows = list(data.draw(boards.drawn(problem.name, side=6)))
    assert read(
        problem.name, problem.reader.format.write([as_board(rows, problem.reader.format)])
    ) == [rows]


FRAGMENTS = [*"0123 .x#,;\"'[]{}\n\n\r\t-", "```", "Input", "\ufeff", "\x00", "99999999999", "é"]


@every_problem
@settings(max_examples=len(seeds(600)))
@given(data=st.data())
def test_fuzzing_gives_a_board_or_an_error_with_a_line(problem, data):
    noise = st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join).map(str.encode)
    clean = data.draw(st.sampled_from([CLEAN[problem.name][0], '[["1","."],["0","x"]]', ""]))
    start, length = data.draw(st.integers(0, len(clean))), data.draw(st.integers(0, 3))
    inserted = data.draw(noise | st.binary(max_size=8))
    text = clean[:start].encode() + inserted + clean[start + length :].encode()
    message = None
    try:
        found = read_boards(text, problem.reader.format, no_size=data.draw(st.booleans())).boards
    except InputError as error:
        message = str(error)
    if message is None:
        assert all(board.ndim == 2 and board.size for board in found)
    else:
        assert re.fullmatch(r"line \d+: .+", message)
    with suppress(InputError, UnicodeDecodeError):
        assert as_board(text.decode().split("\n"), problem.reader.format).ndim == 2


@pytest.mark.parametrize(
    "text",
    [
        '"1,200","3,500"\n"2,100","4,750"\n',
        '2,2\n"1,200", "3,500"\n2100,"4,750",\n',
        "1,200\t3,500\n2,100\t4,750\n",
        "1 200;3 500\n2 100;4 750\n",
        '"2 2"\n"1200 3500"\n"2100 4750"\n',
        "2 2\n1\u202f200\t3\u202f500\n2 100\t4'750\n",
        '"1 200" "3 500"\n2100 4750\n',
        '2 2\n"1200 3500"\n2100\t 4750\n',
        '[["1,200", 3500], [2100, "4 750"]]',
    ],
)
def test_a_line_has_one_separator_and_quotes_are_respected(text):
    assert read("rooks", text) == [["1200 3500", "2100 4750"]]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("rooks", "1,5;2,5\n3,5;4,5\n", "cell 1 is '1,5'"),
        ("paper", "1,5;2,5\n3,5;4,5\n", "cell 1 is '1,5'"),
        ("paper", "2 4\n1,5\t2,5\n3,5\t4,5\n", "cell 1 is '1,5'"),
        ("rooks", "1,200;3,500\n1;2\n", "'1,200' may have a decimal comma"),
        ("rooks", "1,200 3,500\n2,100 4,750\n", "both commas and blanks"),
        ("rooks", "1\u00a0200 3\u00a0500\n2\u00a0100 4\u00a0750\n", "a no-break space"),
        ("rooks", '"1,5"\n"2,5"\n', "cell 1 is '1,5'"),
        ("rooks", "1,200\t3,500\n9,100\t\n", "line 2: this row has 1 cell"),
        ("rooks", "1 200;3 500\n2 100;\n", "line 2: this row has 1 cell"),
        ("rooks", "100 200\t300\n400 500\t600\n", "may part cells or thousands"),
        ("rooks", "1.234.567\n2.345.678\n", "may be one number"),
        ("rooks", "1 3\n1.5\n", "'1.5' may be one number"),
        ("rooks", "1.200\n3.500\n", "'1.200' may be one number"),
        ("rooks", "1 2\n1.200 3\n", "cell 1 is '1.200'"),
    ],
)
def test_an_ambiguous_number_is_refused(name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)


@pytest.mark.parametrize(
    ("name", "head", "unit", "message"),
    [
        ("knights", "2 2\n", "1,", "line 2: this row has more than 2 cells"),
        ("knights", "2 2 ", "11 ", "too many rows"),
        ("knights", "2 2\n1,,1", ",1", "between two separators"),
        ("knights", "[[", "1,", "this array is past the limit"),
        ("paper", "", " \n", "the input is empty"),
        ("seating", "", ".\n", "line 4000001: .* past the limit"),
        ("knights-boi2001", "3 6000000\n", "1 1\n", "a list is past the limit"),
    ],
)
def test_huge_bad_input_is_refused_without_being_split(name, head, unit, message):
    data = (head + unit * 6_000_000).encode()
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            read(name, data)
        assert tracemalloc.get_traced_memory()[1] < 4.5 * len(data)
    finally:
        tracemalloc.stop()


def test_a_huge_rules_file_is_refused(tmp_path):
    (tmp_path / "huge.toml").write_text(f"steps = [{'[0, 1],' * 200_000}]")
    with pytest.raises(InputError, match="limit of 1 MB"):
        find(tmp_path / "huge.toml")


def test_a_size_line_tells_whether_a_blank_parts_cells():
    assert read("rooks", "1 3\n100 200\t300\n") == [["100 200 300"]]
    assert read("rooks", "1 2\n100 200\t300\n") == [["100200 300"]]
