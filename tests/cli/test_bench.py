import csv
import json
import lzma
import resource
import signal

import pytest
from distributed import LocalCluster

from tests.support import (
    cli,
    cli_process,
    cluster_worker_of,
    cpsolve_after,
    gone,
    start_cli,
    wait_for,
    without_plots,
)

# With no matplotlib, as without the `plot` extra.
PLAIN = cpsolve_after("import sys; sys.modules['matplotlib'] = None")
SMALL = ["paper", "--sizes", "2,3", "--method", "flow", "--method", "bitmask", "--repeats", "2"]
# Right on 1×1 paper. It waits while the file named by its argument exists.
GATED = 'read _; read d; echo $$ >> "$0.pids"; while [ -e "$0" ]; do sleep 0.05; done; echo $d'


def bench(folder, *arguments):
    with without_plots():
        return cli("bench", *arguments, "--out", folder)


def bench_process(folder, *arguments, **options):
    return cli_process("bench", *arguments, "--out", folder, program=PLAIN, timeout=120, **options)


def records(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


def assert_each_run_once(folder, count):
    runs = [(record["method"], record["board"]) for record in records(folder)]
    assert len(runs) == len(set(runs)) == count


def gated_sweep(gate):
    gate.touch()
    return [
        "paper",
        "--sizes",
        1,
        "--method",
        "flow",
        "--time-limit",
        100,
        "--program",
        f"sh -c '{GATED}' {gate}",
    ]


def waiting_programs(gate):
    pids = gate.with_suffix(".pids")
    return list(map(int, pids.read_text().split())) if pids.exists() else []


def test_a_sweep_records_and_checks_every_run(tmp_path):
    boards = ("--family", "random,mixed", "--density", "0.5,1")
    done = bench_process(tmp_path, *SMALL, *boards, "--jobs", 2)
    assert done.returncode == 0
    assert_each_run_once(tmp_path, 2 * 2 * 2 * 2 * 2)
    for record in records(tmp_path):
        assert (record["format"], record["checked_by"]) == (1, "certificate")
        assert record["value"] == record["expected"]
        assert record["seed"] in (1, 2)
        assert record["limits"] == {"seconds": 10, "megabytes": 2048}
        assert record["versions"]["ortools"]
        assert record["machine"]["cores"]
        assert min(record[f"{it}_seconds"] for it in ("import", "build", "solve")) >= 0
    for shown in ("mixed, density 0.5", "largest solved", "Fastest: ", "2 runs at a time shared"):
        assert shown in done.stdout
    assert "pip install '.[plot]'" in done.stderr
    assert len((tmp_path / "results.csv").read_text().splitlines()) == 33


def test_a_wrong_program_is_reported_first_and_stays_text(tmp_path):
    name = '=<b>$x^{$,"wrong".py'
    (tmp_path / name).write_text("print(-7)")
    done = cli(
        "bench",
        "paper",
        "--sizes",
        2,
        "--repeats",
        1,
        "--method",
        "flow",
        "--program",
        name,
        "--out",
        "out",
        cwd=tmp_path,
    )
    assert (done.returncode, done.stdout.startswith(f"{name} is wrong on random")) == (1, True)
    [wrong] = [record for record in records(tmp_path / "out") if record["wrong"]]
    assert (
        cli("solve", "paper", tmp_path / "out" / wrong["saved"]).stdout.strip() == wrong["expected"]
    )
    with (tmp_path / "out/results.csv").open() as file:
        assert {row["method"] for row in csv.DictReader(file)} == {"flow", f"'{name}"}
    page = (tmp_path / "out/report.html").read_text()
    assert ("&lt;b&gt;" in page, "<b>$x" in page, page.count("<svg")) == (True, False, 2)
    assert (tmp_path / "out" / wrong["saved"]).read_text().strip() in page
    assert "Fastest: flow" in page
    assert r"=\<b\>\$x" in (tmp_path / "out/summary.md").read_text()
    assert r"\$x\textasciicircum{}\{" in (tmp_path / "out/summary.tex").read_text()
    assert (tmp_path / "out/cactus.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "out/scaling.png").read_bytes().startswith(b"\x89PNG")


def test_what_keeps_timing_out_is_not_tried_on_larger_boards(tmp_path):
    options = ("--method", "flow", "--program", "sleep 600", "--time-limit", 0.3, "--repeats", 2)
    assert bench(tmp_path, "paper", "--sizes", "2,3,1x20", *options).returncode == 0
    statuses = [(it["rows"], it["status"]) for it in records(tmp_path) if it["program"]]
    assert statuses == [(2, "timeout")] * 2 + [(3, "skipped")] * 2 + [(1, "timeout")] * 2


def test_files_are_all_tried_and_their_wrong_boards_kept_apart(tmp_path):
    (tmp_path / "a").mkdir()
    for name, text in (("a/1.in", "1 1 7"), ("a_1.in", "1 2 77"), ("b.in", "1 3 777")):
        (tmp_path / name).write_text(text)
    programs = ("--program", "sleep 600", "--program", "echo 0", "--time-limit", 0.3)
    arguments = ("paper", "--inputs", tmp_path, "--method", "flow", "--repeats", 1, *programs)
    assert [bench(tmp_path / "out", *arguments).returncode for _ in range(2)] == [1, 1]
    assert [it["status"] for it in records(tmp_path / "out")].count("timeout") == 3
    assert len(list((tmp_path / "out/wrong").iterdir())) == 3


def test_a_folder_of_inputs(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.in").write_text("2\n1 1\n.\n1 3\n...\n")
    (tmp_path / "in/a.out").write_text("1\n2\n")
    arguments = ("seating", "--inputs", tmp_path / "in", "--method", "flow", "--repeats", 1)
    assert bench(tmp_path / "out", *arguments).returncode == 0
    assert [(it["case"], it["value"]) for it in records(tmp_path / "out")] == [(1, "1"), (2, "2")]
    (tmp_path / "in/a.in").write_text("1\n1 1\nx\n")
    assert "different settings: inputs (a.in changed)" in bench(tmp_path / "out", *arguments).stderr


@pytest.mark.parametrize(("cut", "kept"), [(0, 3), (1, 3), (40, 2)])
def test_a_sweep_cut_off_in_mid_line_resumes(cut, kept, tmp_path):
    bench(tmp_path, *SMALL)
    lines = (tmp_path / "results.jsonl").read_text().splitlines(keepends=True)
    head = "".join(lines[:3])
    (tmp_path / "results.jsonl").write_text(head[: len(head) - cut])
    assert f"already holds {kept} runs" in bench(tmp_path, *SMALL).stderr
    assert_each_run_once(tmp_path, 8)
    assert (tmp_path / "results.jsonl").read_text().startswith("".join(lines[:kept]))


def test_a_second_sweep_is_refused_and_a_killed_one_resumes(tmp_path):
    gate, out = tmp_path / "gate", tmp_path / "out"
    arguments = gated_sweep(gate)
    first = start_cli("bench", *arguments, "--out", out)
    [program] = wait_for(lambda: waiting_programs(gate))
    second = bench(out, *arguments)
    assert (second.returncode, "another sweep is running" in second.stderr) == (2, True)
    first.send_signal(signal.SIGKILL)
    first.communicate()
    assert wait_for(lambda: gone(program), 10)
    gate.unlink()
    assert bench(out, *arguments).returncode == 0
    assert_each_run_once(out, 6)


def test_other_settings_damage_and_strangers_files_are_left_alone(tmp_path):
    bench(tmp_path / "a", *SMALL)
    results = tmp_path / "a/results.jsonl"
    results.write_text(before := "damaged\n" + results.read_text())
    assert (
        "time limit (then 10.0, now 5.0)" in bench(tmp_path / "a", *SMALL, "--time-limit", 5).stderr
    )
    assert "line 1: not a result" in bench(tmp_path / "a", *SMALL).stderr
    assert results.read_text() == before
    (tmp_path / "results.csv").write_text("mine")
    assert bench(tmp_path, *SMALL).returncode == 2
    assert (tmp_path / "results.csv").read_text() == "mine"


def test_running_out_of_room_spoils_nothing(tmp_path):
    done = bench_process(
        tmp_path, *SMALL, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
    )
    assert (done.returncode, "cannot write" in done.stderr) == (2, True)
    assert 0 < len(records(tmp_path)) < 8
    assert bench(tmp_path, *SMALL).returncode == 0
    assert_each_run_once(tmp_path, 8)


def test_a_cluster_survives_a_worker_lost_in_mid_sweep(tmp_path):
    gate, out = tmp_path / "gate", tmp_path / "out"
    model = tmp_path / "mine.py"
    model.write_text("import cpsolve\ndef model(board): return cpsolve.model('paper', board)")
    loopback = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **loopback
    ) as cluster:
        sweep = start_cli(
            "bench",
            *gated_sweep(gate),
            "--model",
            model,
            "--scheduler",
            cluster.scheduler_address,
            "--out",
            out,
        )
        program = wait_for(lambda: waiting_programs(gate))[0]
        worker = cluster_worker_of(program, cluster)
        model.unlink()  # as on a machine that never had it
        worker.kill()
        assert wait_for(lambda: gone(program), 10)
        gate.unlink()
        printed, _ = sweep.communicate(timeout=120)
    assert sweep.returncode == 0
    assert_each_run_once(out, 9)
    assert all(record["value"] == record["expected"] for record in records(out))
    assert b"2 runs at a time shared" in printed


def test_a_finished_sweep_is_extended_by_what_is_new(tmp_path):
    bench(tmp_path, *SMALL)
    before = (tmp_path / "results.jsonl").read_text()
    more = ("--sizes", "3,4", "--method", "flow", "--method", "cpsat:default", "--repeats", 3)
    done = bench(tmp_path, "paper", *more)
    assert (tmp_path / "results.jsonl").read_text().startswith(before)
    assert_each_run_once(tmp_path, 8 + 2 * 2 * 3 - 2)
    for shown in ("bitmask", "not run", "cpsat:default ran with OR-Tools' own defaults"):
        assert shown in done.stdout
    with (tmp_path / "results.csv").open() as file:
        row = next(it for it in csv.DictReader(file) if it["method"] == "cpsat:default")
    assert row["bound"] == row["value"]
    assert all(row[it] for it in ("size_variables", "branches", "relaxation"))


def test_a_program_gets_each_file_whole_and_each_file_has_its_row(tmp_path):
    (tmp_path / "one.in").write_text("1\n1 1\n.\n")
    (tmp_path / "two.in").write_text("2\n1 1\n.\n1 1\nx\n")
    ones = "sh -c 'read n; yes 1 | head -n $n'"
    arguments = ("--inputs", tmp_path, "--method", "flow", "--repeats", 1, "--program", ones)
    done = bench(tmp_path / "out", "seating", *arguments)
    assert done.returncode == 1
    for shown in ("it answers 1, not 0 (on its board 2)", "on two.in: wrong", "flow on 2 files"):
        assert shown in done.stdout


def test_a_program_is_spared_a_shape_that_its_judge_never_sends(tmp_path):
    done = bench(tmp_path, "bishops", "--sizes", "4x6", "--method", "flow", "--program", "false")
    assert (done.returncode, "never sends a board of 4×6" in done.stdout) == (0, True)


def test_a_problem_file_is_swept_by_its_own_sizes(tmp_path):
    done = bench(tmp_path, "tsp", "--sizes", "3,5", "--method", "bitmask", "--repeats", 1)
    assert (done.returncode, "Fastest: bitmask from 3." in done.stdout) == (0, True)


def test_a_run_that_was_paused_past_its_limit_is_not_solved(tmp_path):
    # A signal takes time to arrive. A parent that saw the program end first would kill its waker.
    pause = (
        "sh -c 'kill -STOP $PPID; until grep -q stopped /proc/$PPID/status; do :; done;"
        " (sleep 1.5; kill -CONT $PPID) >/dev/null 2>&1 & echo 0'"
    )
    arguments = ("--sizes", 1, "--density", 0, "--repeats", 1, "--time-limit", 1)
    bench_process(tmp_path, "seating", *arguments, "--method", "flow", "--program", pause)
    assert [it["status"] for it in records(tmp_path) if it["program"]] == ["timeout"]


def test_ctrl_c_says_how_to_resume(tmp_path):
    sweep = start_cli("bench", *gated_sweep(tmp_path / "gate"), "--out", tmp_path / "out")
    wait_for(lambda: waiting_programs(tmp_path / "gate"))
    sweep.send_signal(signal.SIGINT)
    assert b"The same command resumes" in sweep.communicate(timeout=60)[1]
    assert sweep.returncode == 130


def test_the_csv_has_numbers_as_numbers_and_takes_packed_files(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.opb").write_text("min: -11 x1;")
    (tmp_path / "in" / "b.cnf.xz").write_bytes(lzma.compress(b"p cnf 1 1\n1 0\n"))
    cli("bench", tmp_path / "in", "--method", "bitmask", "--repeats", 1, "--out", tmp_path / "out")
    with (tmp_path / "out" / "results.csv").open() as file:
        rows = {row["file"]: (row["value"], row["expected"]) for row in csv.DictReader(file)}
    assert rows == {"a.opb": ("-11", "-11"), "b.cnf.xz": ("satisfiable", "satisfiable")}
