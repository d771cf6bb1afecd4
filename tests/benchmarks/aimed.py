"""The default path against enumeration, on aimed random models: `aimed [MODELS [FIRST SEED]]`."""

import sys
import time
from collections import Counter

from cpsolve import CpsolveError
from tests.aimed_models import held_to_enumeration

SLOW_SECONDS = 10


def main(models=100_000, first=0):
    seen = Counter()
    for seed in range(first, first + models):
        start = time.monotonic()
        try:
            result, wrong = held_to_enumeration(seed)
        except CpsolveError as error:
            seen["failed"] += 1
            print(f"seed {seed} failed: {error}", flush=True)
            continue
        seen[f"confirmed by {result.confirmed_by}"] += 1
        seen[f"answered by {result.method}"] += 1
        if any("was wrong" in note for note in result.notes):
            seen["CP-SAT was wrong"] += 1
        if wrong:
            seen["wrong"] += 1
            print(f"seed {seed} is wrong: {wrong}", flush=True)
        if time.monotonic() - start > SLOW_SECONDS:
            seen["hung"] += 1
            print(f"seed {seed} took over {SLOW_SECONDS} s", flush=True)
    for what, count in sorted(seen.items()):
        print(f"{count:9,}  {what}")
    faults = seen["wrong"] + seen["failed"] + seen["hung"]
    print(f"{faults:9,}  of {models:,} are wrong, hung or failed; the target is 0")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
