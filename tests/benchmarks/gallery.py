"""The gallery at its judges' largest sizes: the slowest of several generated inputs."""

from random import Random

from cpsolve import kit
from cpsolve.problems import find, gallery_files
from tests.benchmarks.measure import main, report, whole_command

FULL = {"matchings": kit.write_matrix([[1] * 21] * 21), "dominoes": "10 1000"}


def largest():
    for name in gallery_files():
        code = find(name).reader.code
        size = max(code.constant("SIZES"))
        texts = [code.get("generate")(Random(seed), size) for seed in range(4)]
        texts += [FULL[name]] if name in FULL else []
        seconds, megabytes = max(whole_command(it, "solve", name) for it in texts)
        report(f"{name}, size {size}", f"{seconds:.1f} s, {megabytes:.0f} MB", "15 s", seconds < 15)


if __name__ == "__main__":
    main([largest])
