"""The gallery at its judges' largest sizes: the slowest of several generated inputs."""

import shutil
import tempfile
import time
from pathlib import Path
from random import Random

import networkx as nx
import psutil

import cpsolve
from cpsolve import kit
from cpsolve.contest.catalogue import find, gallery_files
from tests.benchmarks.measure import (
    command_cpu_seconds,
    main,
    median_seconds,
    report,
    whole_command,
)

FULL = {
    "matchings": kit.write_matrix([[1] * 21] * 21),
    "dominoes": "10 1000",
    "grid-tours": "12 12\n" + "............\n" * 12,
}
_CLICK = "new MouseEvent('click', {bubbles: true})"


def generated(name, pick, seed=0):
    code = find(name).reader.code
    return code.get("generate")(Random(seed), pick(code.constant("SIZES")))


def beyond_the_smallest():
    for name in ("assignment", "lights-out", "dominoes", "matchings"):
        texts = [FULL[name]] if name in FULL else [generated(name, max, seed) for seed in range(3)]
        small, *others = command_cpu_seconds([generated(name, min), *texts], "solve", name)
        large = max(others)
        measured = f"{large - small:.2f} s more ({large:.2f} s, {small:.2f} s)"
        report(f"{name}, largest against smallest", measured, "1 s", large - small <= 1)
    trees = nx.path_graph(2), nx.random_labeled_tree(3000, seed=1)
    texts = [kit.write_graph(tree, "edge") for tree in trees]
    small, large = command_cpu_seconds(texts, "count", "independent-set")
    report("counting on a tree of 3,000, against one edge", f"{large:.2f} s, {small:.2f} s")


def with_workers():
    me = psutil.Process()
    return time.process_time() + sum(sum(it.cpu_times()[:2]) for it in me.children())


def samples():
    m, _ = cpsolve.model("dominoes", "12 12")
    for name, given in (("a model", [m]), ("the problem", ["dominoes", "12 12"])):
        cpsolve.count(*given), cpsolve.sample(*given)  # their workers start
        counts, drawing = (
            median_seconds(it, 3, with_workers)
            for it in (
                lambda given=given: [cpsolve.count(*given) for _ in range(20)],
                lambda given=given: cpsolve.sample(*given, k=1000),
            )
        )
        measured = (
            f"{20 * drawing / counts:.1f} counts ({drawing:.2f} s, {counts / 20 * 1000:.0f} ms)"
        )
        report(f"1,000 tilings of 12×12, from {name}", measured, "20", drawing <= counts)


def pages():
    """Seconds to write each page, and for Chromium to open it, take a step, and pick a cell.

    It needs the whole browser, as a user has it: Debian's `chromium`.
    """
    from playwright.sync_api import sync_playwright

    given = {name: FULL.get(name) or generated(name, max) for name in gallery_files()}
    given["seating"] = "\n".join(cpsolve.generate("seating", 80))
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell")
        ).new_page()
        for name, text in given.items():
            path = Path(folder, f"{name}.html")
            seconds = [whole_command(text, "explain", name, "--html", path)[0]]
            seconds.append(median_seconds(lambda path=path: page.goto(path.as_uri()), 1))
            for selector in ('[data-move="1"]', ".cell"):
                click = f"document.querySelector('{selector}')?.dispatchEvent({_CLICK})"
                seconds.append(median_seconds(lambda click=click: page.evaluate(click), 3))
            measured = ", ".join(f"{it:.2f} s" for it in seconds)
            report(f"{name}: {path.stat().st_size / 2**20:.1f} MB", measured)


def largest():
    for name in gallery_files():
        code = find(name).reader.code
        size = max(code.constant("SIZES"))
        texts = [code.get("generate")(Random(seed), size) for seed in range(4)]
        texts += [FULL[name]] if name in FULL else []
        seconds, megabytes = max(whole_command(it, "solve", name) for it in texts)
        report(f"{name}, size {size}", f"{seconds:.1f} s, {megabytes:.0f} MB", "15 s", seconds < 15)


if __name__ == "__main__":
    main([largest, beyond_the_smallest, samples, pages])
