"""A long wait says what it is for, and stopping it loses nothing that is already known."""

import json
import re
import signal

import pytest
from ortools.sat.python.cp_model import CpModel

import cpsolve
from cpsolve.core.errors import NoVerdictError
from cpsolve.solving import whole
from cpsolve.solving.menu import menu_of
from tests.support import cli, cpsolve_after, start_cli

# 2^40 solutions, and a variable too wide for the DP.
ENDLESS = '''"""Count the sets of 40 things."""
from ortools.sat.python.cp_model import CpModel
GOAL, EXAMPLE = "count", "40"
parse = int
def score(n, chosen):
    return 0
def model(n):
    m = CpModel()
    x = [m.new_bool_var("") for _ in range(n)]
    m.add_multiplication_equality(m.new_int_var(0, 5000, "wide"), x[:2])
    return m, x
'''
# The command, made to tell of a wait sooner and more often.
TALKATIVE = cpsolve_after(
    "from cpsolve.core import activity; activity._FIRST_SECONDS = activity._LEAST_GAP = 0.5"
)
LISTED = r"it has listed ([\d,]+) solutions, so there are at least that many"


def read_until(stream, words):
    lines = []
    while words not in (line := stream.readline().decode()):
        assert line, f"it ended without saying {words!r}: {lines}"
        lines.append(line)
    return "".join([*lines, line])


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_count_says_why_it_lists_how_far_it_is_and_where_it_stopped(ending, tmp_path):
    (tmp_path / "sets.py").write_text(ENDLESS)
    process = start_cli("solve", "sets.py", "--example", program=TALKATIVE, cwd=tmp_path)
    said = read_until(process.stderr, "solutions, so there are")  # it may first tell of just one
    assert "running cpsat; it has listed" in said
    assert "note: bitmask declines: wide has 5,001 values" in said
    process.send_signal(ending)
    output, errors = process.communicate(timeout=60)
    assert (process.returncode, output) == (128 + ending, b"")
    assert re.search(f"Stopped while running cpsat; {LISTED}", errors.decode())


def test_a_count_at_its_limit_gives_a_lower_bound(tmp_path):
    (tmp_path / "sets.py").write_text(ENDLESS)
    options = ("--method", "cpsat", "--time-limit", 2, "--json")
    done = cli("solve", "sets.py", "--example", *options, cwd=tmp_path)
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"], result["value"]) == (3, "timeout", None)
    assert re.search(LISTED, result["reason"])[1].replace(",", "") == result["at_least"]


def test_a_bare_model_is_listed_for_a_while_when_the_dp_declines(monkeypatch):
    m = CpModel()
    x, y = m.new_int_var(1, 2000, "x"), m.new_int_var(1, 2000, "y")
    m.add(x + y == 8)
    assert cpsolve.count(m) == 7
    for _ in range(200):
        m.new_bool_var("")
    monkeypatch.setattr(whole, "MENU", menu_of(whole.MENU.models[0], listing_seconds=1.5))
    with pytest.raises(NoVerdictError, match=f"{LISTED}; with --method cpsat.*bitmask declines"):
        cpsolve.count(m)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_stress_tells_of_a_failure_at_once_and_keeps_it_when_stopped(ending, tmp_path):
    # It is wrong from the first input with two rows on, and stalls while that is shrunk.
    (tmp_path / "wrong.sh").write_text(
        'read rows columns; [ -e "failed" ] && { touch stalled; sleep 600; }\n'
        "[ $rows -gt 1 ] && { touch failed; echo -5; exit; }\n"
        "read row; expr $row + 0; true\n"
    )
    options = ("--time-limit", 500, "--save", "saved", "--", "sh", "wrong.sh")
    process = start_cli("stress", "paper", *options, cwd=tmp_path)
    assert "Wrong answer in run" in read_until(process.stderr, "Ctrl-C shows the smallest so far")
    process.send_signal(ending)
    output = process.communicate(timeout=60)[0].decode()
    assert process.returncode == 128 + ending
    assert re.match(r"Wrong answer in run \d+, on 2×1.\nInput:\n  2 1\n", output)
    assert "This was interrupted" in output
    assert (tmp_path / "saved" / "failing-1.in").read_text().startswith("2 1\n")


def test_an_interrupted_stress_in_python_carries_the_failure():
    calls = []

    def wrong_then_interrupted(rows):
        calls.append(rows)
        if len(calls) > 1:
            raise KeyboardInterrupt
        return -5

    with pytest.raises(KeyboardInterrupt) as caught:
        cpsolve.stress("paper", wrong_then_interrupted)
    assert caught.value.__notes__[0].startswith("Wrong answer in run 1, on 1×1.")
