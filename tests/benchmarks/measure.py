"""Timing for the benchmarks. They print figures beside targets, and are not tests."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

CPSOLVE = Path(sys.executable).with_name("cpsolve")


def median_seconds(function, repeats, clock=time.perf_counter):
    times = []
    for _ in range(repeats):
        start = clock()
        function()
        times.append(clock() - start)
    return statistics.median(times)


def cpu_seconds(function, repeats=3):
    return median_seconds(function, repeats, time.process_time)


def command_cpu_seconds(texts, *arguments, repeats=5):
    """For each input, the least CPU time of `cpsolve ARGUMENTS`, with that of its workers.

    The inputs take turns, so that a busy spell of the machine falls on them all.
    """

    def seconds(text):
        before = os.times()
        subprocess.run(
            [CPSOLVE, *arguments], input=text, text=True, capture_output=True, check=True
        )
        after = os.times()
        return sum(after[2:4]) - sum(before[2:4])  # the children's user and system time

    rounds = [list(map(seconds, texts)) for _ in range(repeats)]
    return list(map(min, zip(*rounds, strict=True)))


def whole_command(text, *arguments):
    """Seconds and peak megabytes, workers included, of `cpsolve ARGUMENTS FILE`."""
    with tempfile.NamedTemporaryFile("w") as file:
        print(text, file=file, flush=True)
        start, peak = time.perf_counter(), 0
        command = psutil.Popen([CPSOLVE, *arguments, file.name], stdout=subprocess.DEVNULL)
        while command.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(it.memory_info().rss for it in [command, *command.children()]))
            time.sleep(0.01)
    assert command.returncode == 0, f"{arguments} exited with {command.returncode}"
    return time.perf_counter() - start, peak / 2**20


def report(work, measured, target="", met=True):
    print(f"| {work} | {measured} | {target}{'' if met else ' MISSED'} |", flush=True)


def report_command(work, text, arguments, seconds=None, megabytes=None):
    took, peak = whole_command(text, *arguments)
    target = ", ".join(f"{it:,} {unit}" for it, unit in ((seconds, "s"), (megabytes, "MB")) if it)
    met = took <= (seconds or took) and peak <= (megabytes or peak)
    report(work, f"{took:.2f} s, {peak:,.0f} MB", target, met)


def main(sections):
    """Run the sections named on the command line, or all."""
    print("| Work | Measured | Target |\n|---|---|---|")
    for section in sections:
        if section.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            section()
