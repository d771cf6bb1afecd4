"""Each function of a problem file is held as its model is: stopped, limited, and kept quiet."""

import json
import signal

import pytest

import cpsolve
from cpsolve.contest.catalogue import GALLERY
from cpsolve.core.errors import NoVerdictError
from tests.support import cli, cli_process, gone, start_cli, wait_for

STARTER, BAG = (GALLERY / "starter.py").read_text(), "3 5\n2 3\n3 4\n4 5\n"
# A line in each part of the file, and a command that comes to it.
PLACES = {
    "import": ("Items = list", ["solve", "mine.py", "bag.in"]),
    "read": ("    count = numbers", ["solve", "mine.py", "bag.in"]),
    "score": ("    capacity, items = bag\n", ["solve", "mine.py", "bag.in"]),
    "show": ('    return "\\n".join(', ["solve", "mine.py", "bag.in", "--show"]),
    "generate": ("    items = [(rng", ["solve", "mine.py", "--example"]),
}
ENDLESS = "sum(range(10**15))"


def command_with(folder, place, code):
    line, command = PLACES[place]
    assert STARTER.count(line) == 1
    indent = line[: len(line) - len(line.lstrip())]
    (folder / "mine.py").write_text(STARTER.replace(line, f"{indent}{code}\n{line}"))
    (folder / "bag.in").write_text(BAG)
    return command


@pytest.mark.parametrize("place", PLACES)
def test_ending_the_process_is_the_files_fault(place, tmp_path):
    done = cli(*command_with(tmp_path, place, "import os; os._exit(0)"), cwd=tmp_path)
    assert done.returncode == 2
    assert "mine.py: its code ended the process, with exit code 0" in done.stderr


def test_ending_the_process_under_brute_is_not_our_fault(tmp_path):
    command = command_with(tmp_path, "score", "import os; os._exit(0)")
    done = cli(*command, "--method", "brute", cwd=tmp_path)
    assert (done.returncode, "its code ended the process" in done.stderr) == (1, True)


@pytest.mark.parametrize("place", ["import", "read", "score"])
def test_bytes_that_it_writes_do_not_join_the_answer(place, tmp_path):
    code = "import os, sys; sys.stdout.buffer.write(b'9'); os.write(1, b'9')"
    assert cli_process(*command_with(tmp_path, place, code), cwd=tmp_path).stdout == "7\n"


@pytest.mark.parametrize("place", ["import", "read", "score"])
def test_the_memory_limit_holds_it(place, tmp_path):
    command = command_with(tmp_path, place, "hoard = b'x' * 600_000_000")
    done = cli(*command, "--memory-limit", 300, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (3, "")
    assert "out of memory: the limit is 300 MB" in done.stderr


def test_the_time_limit_holds_it_in_native_code(tmp_path, monkeypatch):
    monkeypatch.setattr("cpsolve.running.user_calls._LEAST_SECONDS", 1.5)
    done = cli(*command_with(tmp_path, "score", ENDLESS), "--time-limit", 2, "--json", cwd=tmp_path)
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"]) == (3, "timeout")
    assert "`score` in mine.py" in result["reason"]
    command_with(tmp_path, "read", ENDLESS)
    with pytest.raises(NoVerdictError, match=r"`read` in .*mine\.py: no answer within"):
        cpsolve.solve(tmp_path / "mine.py", BAG, time_limit=1)


@pytest.mark.parametrize(("place", "ending"), [("read", signal.SIGINT), ("score", signal.SIGTERM)])
def test_a_signal_stops_it_in_native_code(place, ending, tmp_path):
    code = f"import os; open('pid', 'w').write(str(os.getpid())); {ENDLESS}"
    process = start_cli(*command_with(tmp_path, place, code), cwd=tmp_path)
    pid = wait_for(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
    process.send_signal(ending)
    process.communicate(timeout=60)
    assert process.returncode == 128 + ending
    wait_for(lambda: gone(int(pid)))


def test_keys_of_the_files_own_classes_cross_between_processes(tmp_path):
    text = STARTER.replace("Items = list", "class Item(int):\n    pass\n\n\nItems = list", 1)
    (tmp_path / "mine.py").write_text(text.replace("pack = {index:", "pack = {Item(index):"))
    done = cli_process("solve", "mine.py", "--show", stdin=BAG, cwd=tmp_path)
    assert done.stdout.startswith("7\nitem 0: weight 2, value 3\n")


def test_keys_of_a_class_that_is_imported_inside_a_function(tmp_path):
    (tmp_path / "items.py").write_text("class Item(int):\n    pass\n")
    text = STARTER.replace(
        "    pack = {index:", "    from items import Item\n    pack = {Item(index):"
    )
    (tmp_path / "mine.py").write_text(text)
    assert cli_process("solve", "mine.py", stdin=BAG, cwd=tmp_path).stdout == "7\n"


def test_a_score_in_a_float_too_large_to_be_exact_is_refused(tmp_path):
    command_with(tmp_path, "score", "return 2.0**53")
    with pytest.raises(cpsolve.InputError, match="so large a float is rounded"):
        cpsolve.solve(tmp_path / "mine.py", BAG)
