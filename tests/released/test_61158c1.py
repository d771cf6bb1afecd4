"""What the second release printed and stored, as `observe.py` recorded it."""

import json
import shutil
from pathlib import Path

import pytest

import cpsolve
from tests.released import observe

HERE = Path(__file__).parent / "61158c1"
PINS = json.loads((HERE / "pins.json").read_text())


@pytest.fixture(autouse=True)
def _among_the_files(tmp_path, monkeypatch):
    shutil.copytree(HERE / "files", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def released_part(now, then):
    """What we give now, less any keys that JSON has gained."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: released_part(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(released_part, now, then))
    return now


def test_names_flags_and_arguments_remain():
    assert set(PINS["names"]) <= set(cpsolve.__all__)
    assert [getattr(cpsolve, it).__name__ for it in cpsolve.__all__] == cpsolve.__all__
    flags, signatures = observe.flags(), observe.signatures()
    for command, released in PINS["flags"].items():
        assert set(released) <= set(flags[command]), command
    for name, released in PINS["signatures"].items():
        if name == "audit":  # by default it is now bounded by work, and by no clock
            released = released | {"time_limit": ["KEYWORD_ONLY", "None"]}
        if name == "bench":  # a sweep of whole models has no sizes
            released = released | {"sizes": ["POSITIONAL_OR_KEYWORD", "None"]}
        assert released_part(signatures[name], released) == released, name
        positional = [key for key, (kind, _) in released.items() if kind != "KEYWORD_ONLY"]
        assert list(signatures[name])[: len(positional)] == positional, name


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
    results = shutil.copytree(HERE / "sweeps" / name, Path("sweep")) / "results.jsonl"
    *kept, last = results.read_text().splitlines(keepends=True)
    results.write_text("".join(kept))
    assert observe.command(f"{observe.SWEEPS[name]} --repeats 1 --out sweep")[0] == 0
    *still, redone = results.read_text().splitlines(keepends=True)
    assert still == kept
    then = observe.steady(json.loads(last))
    if then["status"] == "counted" and then["parameters"]:  # it left out that listing drops the LP
        then["parameters"]["linearization_level"] = 0
    assert released_part(observe.steady(json.loads(redone)), then) == then
