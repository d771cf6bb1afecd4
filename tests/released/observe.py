"""What users can see of a release. A release records it, and the tests compare later ones to that.

To record, run this file with the release's checkout on the path:

    PYTHONPATH=CHECKOUT python -P tests/released/observe.py tests/released/COMMIT
"""

import contextlib
import inspect
import io
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

import click
from ortools.sat.python import cp_model

import cpsolve
from cpsolve import kit
from cpsolve.cli import commands

GALLERY = (
    *("tsp", "assignment", "matchings", "dominoes", "lights-out"),
    *("independent-set", "dominating-set"),
)
MEASURED = {"seconds", "build_seconds", "solve_seconds", "import_seconds", "peak_bytes"}
MEASURED |= {"statistics", "finished", "machine", "versions"}
ROOM = ["...", ".x.", "..."]

PRINTED = [
    "audit seating seating_model_wrong.py",
    "audit seating seating_model_wrong.py --json",
    "audit seating seating_model.py --max-size 3 --json",
    "audit bag.py --max-size 3 --json",
    "solve seating --example --model seating_model.py",
    "solve seating --example --model seating_model.py --method bitmask --json",
    "count seating --example --model seating_model.py --pieces 3",
    "compare seating --example --method flow --model seating_model_wrong.py --json",
    "solve bag.py bag.in --show",
    "solve bag.py bag.in --all",
    "count bag.py bag.in --json",
    "compare bag.py bag.in --json",
    "generate bag.py --size 6 --seed 4",
    "solve lights.py --example --json",
    "solve tilings.py --example",
    "solve apart.py --example --show",
    *(f"generate {name} --size 5 --seed 2" for name in GALLERY),
    *(f"solve {name} --example" for name in GALLERY),
]
# Each saved result, with the `check` that must accept it.
SAVED = {
    "solve bag.py bag.in --json": "check bag.py bag.in",
    "count tilings.py tilings.in --json": "check tilings.py tilings.in",
    "solve assignment assignment.in --json": "check assignment assignment.in",
    "solve seating room.in --model seating_model.py --json": (
        "check --model seating_model.py seating room.in"
    ),
}
SWEEPS = {
    "model": "bench seating --sizes 2,3 --method flow --model seating_model.py",
    "problem-file": "bench bag.py --sizes 2,3 --method bitmask",
    **{name: f"bench {name} --sizes 2,3 --method cpsat" for name in GALLERY},
    **{
        name: f"bench {name} --sizes {sizes} --method bitmask"
        for name, sizes in (("count-queens-cses-1624", "8"), ("little-bishops-uva-861", "2,3"))
    },
}


def command(line):
    """The exit code and the standard output of a command line."""
    output = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    with contextlib.redirect_stdout(output):
        code = commands.run(line.split())
    return int(code), output.buffer.getvalue().decode()


def steady(value):
    """JSON less what is measured, and so differs from run to run."""
    if isinstance(value, dict):
        return {key: steady(item) for key, item in value.items() if key not in MEASURED}
    return list(map(steady, value)) if isinstance(value, list) else value


def printed(line):
    code, output = command(line)
    return {"exit": code, "output": steady(json.loads(output)) if "--json" in line else output}


def stored(line):
    """The JSON that a command prints: one object, or for several cases a list of them."""
    objects = list(map(json.loads, command(line)[1].splitlines()))
    return objects[0] if len(objects) == 1 else objects


def flags():
    """Each command's flags, from the parser and not from its help text."""
    context = click.Context(commands.cpsolve)
    return {
        name: sorted(
            flag
            for option in commands.cpsolve.get_command(context, name).get_params(context)
            for flag in option.opts
            if flag.startswith("-")
        )
        for name in commands.COMMANDS
    }


def signatures():
    verbs = {name: getattr(cpsolve, name) for name in cpsolve.__all__ if name.islower()}
    helpers = {
        f"kit.{name}": function
        for name, function in vars(kit).items()
        if inspect.isfunction(function) and re.match("read_|write_|simpler_|random_|whole$", name)
    }
    return {
        name: {
            key: [given.kind.name, None if given.default is given.empty else repr(given.default)]
            for key, given in inspect.signature(function).parameters.items()
        }
        for name, function in (verbs | helpers).items()
    }


def verbs():
    """What the Python verbs give, as JSON would hold it."""
    bare = cp_model.CpModel()
    a, b = bare.new_int_var(0, 3, "a"), bare.new_int_var(0, 3, "b")
    bare.add(a + 2 * b <= 4)
    bare.maximize(2 * a + 3 * b)
    _, seats = cpsolve.model("seating", ROOM)
    _, roads = cpsolve.model("tsp", "3\n0 1 9\n9 0 1\n1 9 0")
    graph = cpsolve.graph("seating", ROOM)
    sweep = cpsolve.bench("bishops", [2, 3], ["flow", "cpsat"], repeats=1)
    found = {
        "solutions": sorted((list(it), it.value) for it in cpsolve.solutions("seating", ROOM)),
        "optimal solutions": sorted(cpsolve.solutions("bag.py", "2 3\n2 3\n3 3", optimal=True)),
        "bare solutions": sorted((list(it), it[a + b]) for it in cpsolve.solutions(bare)),
        "bare result": steady(cpsolve.solve(bare).to_json()),
        "bare counts": [cpsolve.count(bare, over=[b]), cpsolve.count(bare, maximum=True)],
        "model": sorted(map(str, seats)),
        "file model": sorted(map(str, roads)),
        "graph": [graph.graph, list(graph.nodes.items()), list(graph.edges(data=True))],
        "bench": steady(sorted(sweep.records, key=lambda it: (it["method"], it["board"]))),
        "bench columns": list(sweep.records[0]),
        "generate": [cpsolve.generate("paper", (2, 3), seed=5), cpsolve.generate("tsp", 3)],
    }
    return json.loads(json.dumps(found))


def released_part(now, then):
    """What we give now, less any keys that JSON has gained."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: released_part(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(released_part, now, then))
    return now


def assert_interface_remains(released_flags, released_signatures):
    flags_now, signatures_now = flags(), signatures()
    for name, released in released_flags.items():
        assert set(released) <= set(flags_now[name]), name
    for name, released in released_signatures.items():
        assert released_part(signatures_now[name], released) == released, name
        positional = [key for key, (kind, _) in released.items() if kind != "KEYWORD_ONLY"]
        assert list(signatures_now[name])[: len(positional)] == positional, name


def resumed(stored_sweep, line):
    """The last record of a stored sweep, and the one that the command puts in its place."""
    results = shutil.copytree(stored_sweep, Path("sweep")) / "results.jsonl"
    *kept, last = results.read_text().splitlines(keepends=True)
    results.write_text("".join(kept))
    assert command(f"{line} --repeats 1 --out sweep")[0] == 0
    *still, redone = results.read_text().splitlines(keepends=True)
    assert still == kept
    then, now = steady(json.loads(last)), steady(json.loads(redone))
    if then["density"] and now["density"] is None:  # a text's runs were once named by a density
        then = {key: it for key, it in then.items() if key not in ("board", "series", "density")}
    return then, now


def record(folder, lines, saved, sweeps, verbs):
    """Write the pins and the sweeps of these commands, run among the folder's files."""
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        shutil.copytree(folder / "files", ".", dirs_exist_ok=True)
        pins = {
            "flags": flags(),
            "signatures": signatures(),
            "names": cpsolve.__all__,
            "printed": {line: printed(line) for line in lines},
            "saved": {line: stored(line) for line in saved},
            "verbs": verbs(),
        }
        (folder / "pins.json").write_text(json.dumps(pins, indent=1, ensure_ascii=False) + "\n")
        for name, line in sweeps.items():
            assert command(f"{line} --repeats 1 --out {name}")[0] == 0
            (kept := folder / "sweeps" / name).mkdir(parents=True)
            for file in ("settings.json", "results.jsonl"):
                shutil.copy(Path(name, file), kept)


if __name__ == "__main__":
    record(Path(sys.argv[1]).absolute(), PRINTED, SAVED, SWEEPS, verbs)
