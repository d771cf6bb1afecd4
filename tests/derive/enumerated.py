"""Everything that the derived DP can say of a model, held against CP-SAT's enumeration."""

from collections import Counter
from random import Random

from cpsolve.derive.dp import Dp, planner, tree
from cpsolve.engines import proto
from tests import models


def always_by_tree(monkeypatch):
    def by_tree(self):
        return tree.decomposed(self.memory, self.variables, 99) or self.declared

    monkeypatch.setattr(planner.Planner, "best", by_tree)


def assert_agrees(m, *each_outputs):
    """Returns the DP that counts over the first outputs."""
    data, right = proto.read(m), models.solutions(m)
    better = max if data.sense > 0 else min
    best = better(right.values(), default=None)
    found, _ = Dp(data, None, scored=True).best()
    assert (found and right[tuple(found)]) == best
    for outputs in each_outputs:

        def decisions(values, outputs=outputs):
            return tuple(it.value(values) for it in outputs)

        worth = {}
        for values, value in right.items():
            worth[decisions(values)] = better(value, worth.get(decisions(values), value))
        assert Dp(data, outputs, scored=True).spectrum() == Counter(worth.values())
        for optimal in (False, True):
            kept = {it for it in right if not optimal or right[it] == best}
            wanted, dp = sorted(set(map(decisions, kept))), Dp(data, outputs, optimal)
            assert dp.count(optimal)[0] == len(wanted)
            assert dp.count(optimal, 7)[0] % 7 == len(wanted) % 7
            listed = list(map(tuple, dp.solutions(optimal)))
            assert sorted(map(decisions, listed)) == wanted
            drawn = list(map(tuple, dp.sample(optimal, 3, Random(1))))
            assert len(drawn) == (3 if wanted else 0)
            assert kept >= {*listed, *drawn}
            shares = [Counter(it[place] for it in wanted) for place in range(len(outputs))]
            assert Dp(data, outputs, optimal, exposed=True).marginals(optimal) == shares
    return Dp(data, each_outputs[0], scored=True)
