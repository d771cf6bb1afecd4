"""MiniZinc for a user to paste into their model: the constraints that a finding adds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from textwrap import fill

from cpsolve.derive.structure.code import UnnamedError
from cpsolve.derive.structure.finding import Finding
from cpsolve.models import scheduling
from cpsolve.models.builder import Builder
from cpsolve.models.data import ENDLESS, Constraint, Domain, Sum, total
from cpsolve.models.linear import words

_WIDTH = 100


def code(finding: Finding, names: Mapping[int, str], domains: Sequence[Domain]) -> list[str]:
    """Its items. Raises `UnnamedError` if it needs a variable that MiniZinc has introduced."""
    builder = Builder(domains)
    finding.add_to(builder)
    writer = _Writer(names, len(domains))
    stated = [writer.constraint(own) for own in builder.constraints if own.kind != "interval"]
    lines = [*writer.declarations(builder.domains), *(f"constraint {own};" for own in stated)]
    return [
        fill(line, _WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
        for line in lines
    ]


class _Writer:
    def __init__(self, names: Mapping[int, str], first_new: int) -> None:
        self._names, self._first_new = dict(names), first_new

    def declarations(self, domains: Sequence[Domain]) -> Iterator[str]:
        """Of the finding's own variables, so far as they have been used."""
        for variable in sorted(own for own in self._names if own >= self._first_new):
            low, high = domains[variable][0][0], domains[variable][-1][1]
            yield f"var {low}..{high}: {self._names[variable]};"

    def constraint(self, own: Constraint) -> str:
        conditions = [f"{self._sum(literal)} = 1" for literal in own.when]
        return (
            " /\\ ".join(conditions) + f" -> ({self._body(own)})" if conditions else self._body(own)
        )

    def _body(self, own: Constraint) -> str:
        parts, spans = own.arguments, scheduling.spans(own)
        if any(span.absent != Sum() for span in spans):
            raise UnnamedError
        starts, lengths = [span.start for span in spans], [span.length for span in spans]
        half = len(spans) // 2
        match own.kind:
            case "linear":
                return " \\/ ".join(self._between(parts[0], *ends) for ends in own.domain)
            case "bool_or":
                return f"{self._sum(total(parts))} >= 1"
            case "all_diff":
                return self._call("all_different", parts)
            case "no_overlap":
                return self._call("disjunctive_strict", starts, lengths)
            case "no_overlap_2d":
                return self._call(
                    "diffn", starts[:half], starts[half:], lengths[:half], lengths[half:]
                )
            case "cumulative":
                needs = [need for _, need in scheduling.tasks(own)]
                call = self._call("cumulative", starts, lengths, needs).removesuffix(")")
                return f"{call}, {self._sum(parts[0])})"
            case "circuit":
                return self._call("subcircuit", _successors(own))
        raise UnnamedError

    def _between(self, quantity: Sum, low: int, high: int) -> str:
        if low == high:
            return f"{self._sum(quantity)} = {low}"
        if low <= -ENDLESS or high >= ENDLESS:
            return f"{self._sum(quantity)} {f'<= {high}' if low <= -ENDLESS else f'>= {low}'}"
        return f"{self._sum(quantity)} in {low}..{high}"

    def _call(self, name: str, *lists: Iterable[Sum]) -> str:
        written = (f"[{', '.join(map(self._sum, own))}]" for own in lists)
        return f"{name}({', '.join(written)})"

    def _sum(self, quantity: Sum) -> str:
        for _, variable in quantity.terms:
            if variable >= self._first_new:
                self._names[variable] = f"added_{variable}"
            elif variable not in self._names:
                raise UnnamedError
        varying, constant = " ".join(words(self._names, quantity.terms, " * ")), quantity.constant
        if not (varying and constant):
            return varying or str(constant)
        return f"{varying} {'+' if constant > 0 else '-'} {abs(constant)}"


def _successors(circuit: Constraint) -> list[Sum]:
    """For each node, the place from 1 of the one that follows it."""
    nodes = sorted({node for ends in circuit.arcs for node in ends})
    place, arcs = (
        {node: at for at, node in enumerate(nodes, 1)},
        list(zip(circuit.arcs, circuit.arguments, strict=True)),
    )
    return [
        total(taken.times(place[head]) for (tail, head), taken in arcs if tail == node)
        for node in nodes
    ]
