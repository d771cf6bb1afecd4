"""`stress` with a brute force and a generator, and no problem."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.generators import weights_are_legal
from tests.support import EXAMPLES, cli, needs

# Shell scripts start in a tenth of the time that Python does.
SCRIPTS = {
    "gen": 'n=$(($1 % 5 + 2)); echo $n; awk -v s=$1 -v n=$n "BEGIN { srand(s); '
    'for (i = 0; i < n; i++) printf \\"%d \\", 3 + rand() * 20; print \\"\\" }"',
    "sum": "awk 'NR == 2 { for (i = 1; i <= NF; i++) s += $i; print s }'",
    "three": "awk 'NR == 2 { print $1 + $2 + $3 }'",
    "legal": "awk 'NR == 1 { n = $1 } NR == 2 { for (i = 1; i <= NF; i++) if ($i < 1) exit 1; "
    "exit NF != n || n < 1 }'",
    "near": 'd=$(($(cat "$2") - $(cat "$3"))); [ ${d#-} -le 1 ] || { echo too far >&2; exit 1; }',
    "plus": "awk 'NR == 2 { for (i = 1; i <= NF; i++) s += $i; print s + 1 }'",
    "crash": "echo lost >&2; exit 7",
    "sleep": "exec sleep 600",
}


@pytest.fixture(autouse=True)
def _among_the_scripts(tmp_path, monkeypatch):
    for name, text in SCRIPTS.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.chdir(tmp_path)


def duel(program, *more, reference="./sum", generator="./gen"):
    return cli("stress", program, "--reference", reference, "--generator", generator, *more)


def report_of(*arguments, **options):
    return json.loads(duel(*arguments, "--json", **options).stdout)


def test_a_failure_is_shrunk_within_what_was_seen_and_replayed():
    done = duel("./three", "--save", "out")
    assert done.returncode == 1
    assert "Input:\n  4\n  3 3 3 3\nExpected: 12\nGot: 9\n" in done.stdout
    assert "may break a promise" in done.stdout
    assert Path("out/failing-1.out").read_text() == "12\n"
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    assert Path("out/failing-2.in").read_text().split()[0] == "4"  # as it was generated
    replay = done.stdout.split("Replay: ")[1].splitlines()[0]
    again = subprocess.run(
        replay, shell=True, env=os.environ | path, capture_output=True, text=True
    )
    assert (again.returncode, again.stdout.split("\n")[0]) == (
        1,
        "Wrong answer in run 1, on 5 numbers.",
    )


def test_a_validator_lets_it_go_further():
    report = report_of("./three", "--validator", "./legal")
    assert (report["input"], report["expected"], report["got"]) == ("4\n1 1 1 1\n", ["4"], ["3"])
    assert report["notes"] == []


def test_a_pass_says_how_rare_a_fault_may_be():
    done = duel("./sum", "--runs", 60, "--jobs", 2)
    assert (done.returncode, "Passed 60 runs." in done.stdout) == (0, True)
    assert "under 1 such input in 20" in done.stdout
    assert "only 1 different input" in duel("./sum", "--runs", 20, generator="./gen 5").stdout


def test_a_checker_decides():
    assert report_of("./plus", "--checker", "./near", "--runs", 9)["verdict"] == "passed"
    report = report_of("./three", "--checker", "./near", "--shrink-limit", 0.1)
    assert (report["verdict"], report["reason"]) == ("wrong-answer", "too far")


@pytest.mark.parametrize(
    ("more", "options", "code", "said"),
    [
        ([], {"reference": "./crash"}, 2, "the reference ./crash failed, so nothing was judged"),
        (["--reference-limit", 0.1], {"reference": "./sleep"}, 3, "did not answer any input"),
        (
            [],
            {"generator": "./crash"},
            2,
            "the generator failed: `./crash 1` ended with exit code 7",
        ),
        ([], {"generator": "true"}, 2, "the generator printed nothing"),
        (["--validator", "./crash"], {}, 2, "the validator refuses what `./gen 1` makes"),
        (["--checker", "./crash"], {}, 2, "the checker fails"),
        (["--checker", "false"], {}, 2, "the checker fails on the reference's own output"),
        (["--max-size", 5], {}, 2, "--max-size needs {size}"),
    ],
)
def test_no_other_programs_fault_is_laid_on_this_one(more, options, code, said):
    done = duel("./plus", *more, **options)
    assert (done.returncode, said in done.stdout + done.stderr) == (code, True)


def test_sizes_grow_from_the_least_that_the_generator_takes():
    Path("sized").write_text(
        '#!/bin/sh\n[ $1 -ge 3 ] && echo $1 >> sizes && echo $1 && seq -s " " $1\n'
    )
    Path("sized").chmod(0o755)
    assert duel("./sum", "--runs", 70, "--max-size", 6, generator="./sized {size}").returncode == 0
    sizes = list(map(int, Path("sizes").read_text().split()))
    assert (sizes[0], set(sizes)) == (3, {3, 4, 5, 6})


def test_sources_are_built_and_warnings_are_shown():
    needs("g++")
    for name in ("lift_first_fit.cpp", "lift_brute.py", "lift_gen.py"):
        shutil.copy(EXAMPLES / name, name)
    source = Path("lift_first_fit.cpp")
    source.write_text(
        source.read_text().replace("int people;", "int people = 0; if (people & 1 == 0) people++;")
    )
    report = report_of(
        source, "--shrink-limit", 3, reference="lift_brute.py", generator="lift_gen.py"
    )
    assert (report["verdict"], weights_are_legal(report["input"])) == ("wrong-answer", True)
    assert report["notes"][0].startswith("The compiler warns of lift_first_fit.cpp, line 6: ")


def test_testlib_is_found_beside_the_source_or_missed_by_name():
    needs("g++")
    Path("tools").mkdir()
    Path("tools/gen.cpp").write_text("#include <testlib.h>\nint main() { say(); }")
    done = duel("./sum", generator="tools/gen.cpp")
    assert (done.returncode, "testlib.h is missing" in done.stderr) == (2, True)
    Path("tools/testlib.h").write_text('#include <cstdio>\nvoid say() { puts("1\\n5"); }')
    assert duel("./sum", "--runs", 2, generator="tools/gen.cpp").returncode == 0


def test_a_generator_takes_the_place_of_a_problems_own():
    Path("queue").write_text("#!/bin/sh\n./gen $1 | sed '1s/$/ 23/'\n")
    Path("queue").chmod(0o755)
    done = cli("stress", "lift-rides", "--generator", "./queue", "--json", "--", "echo", 1)
    report = json.loads(done.stdout)
    assert (report["input"].split()[:2], report["expected"]) == (["2", "23"], ["2"])
    done = cli("stress", "lift-rides", "--generator", "./gen", "--", "echo", 1)
    assert (done.returncode, "the generator made a bad input" in done.stderr) == (2, True)


def test_a_forgotten_problem_runs_nothing():
    Path("mine.py").write_text("open('ran', 'w')\nprint(input())")
    for words in (["mine.py"], ["mine.py", "./sum"]):
        done = cli("stress", *words)
        assert (done.returncode, "PROBLEM" in done.stderr, Path("ran").exists()) == (2, True, False)


def test_a_graph_from_0_is_never_sent_so_that_it_could_count_from_1():
    Path("edge").write_text("#!/bin/sh\necho 3 1; echo $(($1 % 2)) 2\n")
    Path("edge").chmod(0o755)
    colours = "read n m; read a b; echo 2; for v in 0 1 2; do echo $((1 + (v == a))); done"
    done = cli(
        "stress", "colouring", "--generator", "./edge", "--runs", 12, "--", "sh", "-c", colours
    )
    assert done.returncode == 0


def test_a_long_input_is_kept_for_the_replay(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    done = duel("./three", generator="sh -c 'echo 200; seq -s \" \" 200'")
    kept = done.stdout.split("--input ")[1].split()[0]
    assert Path(kept).read_text().split()[0] == "200"
