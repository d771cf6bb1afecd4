"""What the first release printed, stored and accepted. It wrote the folder beside this."""

import hashlib
import inspect
import json
import shutil
from pathlib import Path

import pytest

import cpsolve
from cpsolve.cli.commands import run
from tests.released import observe

HERE = Path(__file__).parent / "d01cfb7"
PINS = json.loads((HERE / "pins.json").read_text())
SAVED = [json.loads(line) for line in (HERE / "results.jsonl").read_text().splitlines()]
MEASURED = {"seconds", "build_seconds", "solve_seconds", "import_seconds", "peak_bytes", "size"}


@pytest.fixture
def printed(capfd):
    def command(*arguments):
        assert run(list(map(str, arguments))) in (0, 3)  # 3 is for a lone answer in `compare`
        return capfd.readouterr().out

    return command


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def test_flags_and_arguments_remain():
    flags = observe.flags()
    for command, released in PINS["flags"].items():
        assert set(released) <= set(flags[command]), command
    for name, released in PINS["signatures"].items():
        now = inspect.signature(getattr(cpsolve, name)).parameters
        for place, (key, (kind, default)) in enumerate(released.items()):
            assert now[key].kind.name == kind
            assert default in (None, repr(now[key].default))
            assert kind == "KEYWORD_ONLY" or list(now)[place] == key


@pytest.mark.parametrize("name", PINS["generated"])
def test_a_seed_gives_the_same_board(name, printed):
    for family, released in PINS["generated"][name].items():
        options = (("--size", size, "--seed", seed) for size, seed in ((3, 1), (7, 2), (12, 77)))
        boards = (printed("generate", name, "--family", family, *it) for it in options)
        assert digest("".join(boards)) == released


@pytest.mark.parametrize("name", PINS["packs"])
def test_a_pack_keeps_its_cases(name, printed, tmp_path):
    printed("generate", name, "--pack", tmp_path)
    for case, released in PINS["packs"][name].items():
        files = (tmp_path / "test" / f"{case}.{suffix}" for suffix in ("in", "out"))
        assert digest("".join(it.read_text() for it in files)) == released


def test_every_export_is_still_written(printed):
    """Its bytes may change. `tests/views/test_exports.py` holds each format to the optimum."""
    for name, form in map(str.split, PINS["exports"]):
        assert name in printed("export", name, "--example", "--to", form) or form == "svg"


@pytest.mark.parametrize("saved", SAVED, ids=lambda it: it["solve"]["problem"])
def test_results_keep_their_keys_and_stored_ones_check(saved, printed, tmp_path):
    then, board, stored = saved["solve"], tmp_path / "board", tmp_path / "stored"
    board.write_text(saved["input"])
    stored.write_text(json.dumps(then))
    assert printed("check", then["problem"], board, stored).startswith("Accepted")

    now = json.loads(printed("solve", then["problem"], board, "--json"))
    assert now.keys() >= then.keys()
    # A result may show another optimum and another proof, or gain a proof that it lacked.
    free = (
        MEASURED
        | {"solution", "certificate"}
        | ({"status"} if then["status"] == "optimal" else set())
    )
    assert {key: now[key] for key in then.keys() - free} == {k: then[k] for k in then.keys() - free}

    then, now = saved["compare"], json.loads(printed("compare", then["problem"], board, "--json"))
    values = {it["method"]: it["value"] for it in now.pop("results")}
    assert (
        now.items() >= {key: it for key, it in then.items() if key in ("problem", "wrong")}.items()
    )
    assert all(it["value"] in (None, values[it["method"]]) for it in then["results"])


def test_a_stored_sweep_resumes(printed, tmp_path):
    results = shutil.copytree(HERE / "sweep", tmp_path / "sweep") / "results.jsonl"
    kept = "".join(results.read_text().splitlines(keepends=True)[:3])
    results.write_text(kept)
    options = ("--sizes", "2,3", "--method", "flow", "--method", "bitmask", "--repeats", 1)
    assert "4 of 4" in printed("bench", "knights", *options, "--out", results.parent)
    assert results.read_text().startswith(kept)


def test_stored_certificates_of_boards_with_holes_still_hold():
    for saved in map(json.loads, (HERE / "networkx.jsonl").read_text().splitlines()):
        result = cpsolve.solve("knights", saved["board"], "networkx").to_json()
        stored = result | {"certificate": saved["certificate"]}
        assert "certificate both hold" in cpsolve.check("knights", saved["board"], stored).reason
