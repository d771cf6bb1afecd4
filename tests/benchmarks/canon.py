"""The derived DP on the textbook bitmask problems, beside their DPs in NumPy and beside didppy."""

import resource
import statistics
from random import Random

from cpsolve.core.startup import collect_rarely
from tests import canon, numpy_canon
from tests.benchmarks.measure import cpu_seconds, main, report


def textbook():
    """From the finished `CpModel` to the answer, with its solution checked."""
    collect_rarely()
    ratios = []
    for problem, (make_input, size, _) in canon.CANON.items():
        given, by_hand = make_input(Random(1), size), getattr(numpy_canon, problem.__name__)
        m = problem(*given)
        assert canon.derived(m)[0] == by_hand(*given)
        ours = cpu_seconds(lambda m=m: canon.derived(m))
        theirs = cpu_seconds(lambda given=given, by_hand=by_hand: by_hand(*given))
        ratios.append(ours / theirs)
        limit = 5 * theirs + 1
        report(
            f"{problem.__name__} of {size}",
            f"{ours:.2f} s, and {theirs:.3f} s in NumPy",
            f"{limit:.1f} s",
            ours <= limit,
        )
    mean, megabytes = (
        statistics.geometric_mean(ratios),
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10,
    )
    report(
        "all twelve",
        f"{mean:.1f} times NumPy, in {megabytes} MB",
        "3 times, 2 GB",
        mean <= 3 and megabytes <= 2048,
    )


def by_didppy(n, add_transitions, maximize=False):
    """Its complete anytime beam search, with no dual bound but the plainest."""
    import didppy

    model = didppy.Model(maximize=maximize)
    kind = model.add_object_type(number=n)
    left = model.add_set_var(object_type=kind, target=list(range(n)))

    def add(item, gain, effects=(), needs=()):
        effects = [(left, left.remove(item)), *effects]
        cost, needs = gain + didppy.IntExpr.state_cost(), [left.contains(item), *needs]
        model.add_transition(didppy.Transition(str(item), cost, needs, effects))

    add_transitions(didppy, model, kind, left, add)
    model.add_base_case([left.is_empty()])
    if not maximize:
        model.add_dual_bound(0)
    return didppy.CABS(model, quiet=True, time_limit=120).search().cost


def didp_tardiness(lengths, dues, weights):
    def transitions(didppy, model, kind, left, add):
        time = model.add_int_table(lengths)[left.complement()]
        for item, (length, due, weight) in enumerate(zip(lengths, dues, weights, strict=True)):
            add(item, weight * didppy.max(time + length - due, 0))

    return by_didppy(len(lengths), transitions)


def didp_order(scores, n):
    def transitions(didppy, model, kind, left, add):
        for item in range(n):
            add(item, model.add_int_table([scores.get((j, item), 0) for j in range(n)])[left])

    return sum(scores.values()) - by_didppy(n, transitions)  # which is what an order forgoes


def didp_path(far):
    def transitions(didppy, model, kind, left, add):
        last = model.add_element_var(model.add_object_type(number=len(far) + 1), target=len(far))
        table = model.add_int_table([*far, [0] * len(far)])
        for city in range(len(far)):
            add(city, table[last, city], [(last, city)])

    return by_didppy(len(far), transitions)


def didp():
    for problem, theirs in (
        (canon.tardiness, didp_tardiness),
        (canon.order, didp_order),
        (canon.path, didp_path),
    ):
        make_input, size, _ = canon.CANON[problem]
        given, found = make_input(Random(1), size), []
        seconds = cpu_seconds(
            lambda given=given, theirs=theirs, found=found: found.append(theirs(*given)), 1
        )
        assert found == [canon.derived(problem(*given))[0]]
        report(f"{problem.__name__} of {size} by didppy", f"{seconds:.1f} s")


if __name__ == "__main__":
    main([textbook, didp])
