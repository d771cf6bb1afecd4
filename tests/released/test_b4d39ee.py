"""What the third release printed and stored, as `observe_models.py` recorded it."""

import json
import shutil
from pathlib import Path

import pytest

import cpsolve
from tests.released import observe, observe_models
from tests.released.observe import released_part

HERE = Path(__file__).parent / "b4d39ee"
PINS = json.loads((HERE / "pins.json").read_text())


@pytest.fixture(autouse=True)
def _among_the_files(tmp_path, monkeypatch):
    shutil.copytree(HERE / "files", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def test_names_flags_and_arguments_remain():
    assert set(PINS["names"]) <= set(cpsolve.__all__)
    observe.assert_interface_remains(PINS["flags"], PINS["signatures"])


@pytest.mark.parametrize("line", PINS["printed"])
def test_commands_print_the_same(line):
    then = PINS["printed"][line]
    now = released_part(observe.printed(line), then)
    if line.startswith("audit") and "--json" in line and then["output"]["values"]:
        # Which of several witnesses is shown was never promised.
        assert now["output"].pop("values").keys() == then["output"].pop("values").keys()
    assert now == then


@pytest.mark.parametrize("line", PINS["saved"])
def test_stored_results_are_accepted(line):
    saved = PINS["saved"][line]
    cases = saved if isinstance(saved, list) else [saved]
    Path("saved.json").write_text("\n".join(map(json.dumps, cases)))
    code, output = observe.command(f"{observe_models.SAVED[line]} saved.json")
    assert (code, "accepted" in output.lower()) == (0, True)


def test_python_verbs_give_the_same():
    assert released_part(observe_models.verbs(), PINS["verbs"]) == PINS["verbs"]


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize("name", observe_models.SWEEPS)
def test_a_stored_sweep_resumes(name):
    then, now = observe.resumed(HERE / "sweeps" / name, observe_models.SWEEPS[name])
    assert released_part(now, then) == then
