"""What the second release printed and stored, as `observe.py` recorded it."""

import json
import shutil
from pathlib import Path

import pytest

import cpsolve
from tests.released import observe
from tests.released.observe import released_part

HERE = Path(__file__).parent / "61158c1"
PINS = json.loads((HERE / "pins.json").read_text())


@pytest.fixture(autouse=True)
def _among_the_files(tmp_path, monkeypatch):
    shutil.copytree(HERE / "files", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def test_names_flags_and_arguments_remain():
    assert set(PINS["names"]) <= set(cpsolve.__all__)
    assert [getattr(cpsolve, it).__name__ for it in cpsolve.__all__] == cpsolve.__all__
    then = dict(PINS["signatures"])
    # By default an audit is now bounded by work, and a sweep of whole models has no sizes.
    then["audit"] = then["audit"] | {"time_limit": ["KEYWORD_ONLY", "None"]}
    then["bench"] = then["bench"] | {"sizes": ["POSITIONAL_OR_KEYWORD", "None"]}
    observe.assert_interface_remains(PINS["flags"], then)


@pytest.mark.parametrize("line", PINS["printed"])
def test_commands_print_the_same(line):
    then = PINS["printed"][line]
    assert released_part(observe.printed(line), then) == then


@pytest.mark.parametrize("line", PINS["saved"])
def test_stored_results_are_accepted(line):
    Path("saved.json").write_text(json.dumps(PINS["saved"][line]))
    code, output = observe.command(f"{observe.SAVED[line]} saved.json")
    assert (code, output.split(":")[0]) == (0, "Accepted")


def test_python_verbs_give_the_same():
    now, then = observe.verbs(), dict(PINS["verbs"])
    assert set(then.pop("bench columns")) <= set(now["bench columns"])
    assert released_part(now, then) == then


def test_new_writes_the_same_problems():
    for options, released in (("", "bag.py"), ("--from lights-out", "lights.py")):
        assert observe.command(f"new new-{released} {options}") == (0, "")
        for verb in ("generate {} --size 4", "solve {} --example"):
            now = observe.command(verb.format(f"new-{released}"))
            assert now == observe.command(verb.format(released))


@pytest.mark.parametrize("name", observe.SWEEPS)
def test_a_stored_sweep_resumes(name, request):
    if name not in ("model", "problem-file"):
        request.getfixturevalue("no_plots")
    then, now = observe.resumed(HERE / "sweeps" / name, observe.SWEEPS[name])
    if then["status"] == "counted" and then["parameters"]:  # it left out that listing drops the LP
        then["parameters"]["linearization_level"] = 0
    assert released_part(now, then) == then
