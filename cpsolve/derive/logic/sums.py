"""A conflict's dual proof, as the sum that cannot hold."""

from collections import defaultdict
from collections.abc import Sequence
from math import gcd

from cpsolve.core.errors import ReachError
from cpsolve.derive import duals, proof
from cpsolve.models import wording
from cpsolve.models.answer import IMPOSSIBLE
from cpsolve.models.data import Constraint, Domain, ModelData, Sum, total
from cpsolve.models.families import family
from cpsolve.models.model import Model

_SECONDS = 5.0
_MOST_LINES, _LARGEST_PRICE = 8, 1000  # past these, the sum would tell a reader nothing


def priced(domains: Sequence[Domain], constraints: Sequence[Constraint]) -> list[int] | None:
    """The places of the constraints that a checked certificate shows cannot hold, or None."""
    model = Model(ModelData([""] * len(domains), domains, constraints), {})
    certificate = duals.proved(model, IMPOSSIBLE, _SECONDS).certificate
    if certificate is None or certificate["cliques"]:  # a clique does not say whence it came
        return None
    return sorted({row["constraint"] for row in certificate["rows"] if row["constraint"] >= 0})


def dual_proof(data: ModelData, conflict: Sequence[Constraint]) -> list[str] | None:
    """What each line of it adds up to, if that is plain; None if its LP shows no contradiction."""
    model = Model(ModelData(data.names, data.domains, conflict), {})
    try:
        linear = model.linear
    except ReachError:
        return None
    certificate = duals.proved(model, IMPOSSIBLE, _SECONDS).certificate
    if certificate is None:
        return None
    sources = [
        conflict[row["constraint"]] if row["constraint"] >= 0 else None
        for row in certificate["rows"]
    ]
    titles = [
        *map(_title, sources),
        *["pairs that exclude each other"] * len(certificate["cliques"]),
    ]
    priced = list(proof.inequalities(linear, certificate))
    unit = gcd(*(price for price, _, _ in priced)) or 1
    by_title = defaultdict(list)  # each inequality as a sum that is at most 0
    for title, (price, terms, limit) in zip(titles, priced, strict=True):
        by_title[title].append(Sum(tuple(terms), -limit).times(price // unit))
    is_long = len(by_title) > _MOST_LINES
    is_dear = any(abs(price) > unit * _LARGEST_PRICE for price, _, _ in priced)
    # An enforced constraint's row has a large coefficient that its author never wrote.
    is_encoded = len(linear.variables) > len(data.domains)  # on booleans that they never made
    if is_long or is_dear or is_encoded or any(source and source.when for source in sources):
        return []
    sums = {_counted(title, len(own)): total(own) for title, own in by_title.items()}
    left_over = Sum(total(sums.values()).terms)
    if left_over.terms:
        least, _ = left_over.span([(ends,) for ends in linear.bounds])
        sums["the variables' bounds"] = left_over.times(-1, least)
    return _in_words(data._replace(names=linear.variables), sums) if len(sums) > 1 else []


def _title(constraint: Constraint | None) -> str:
    if constraint is None:
        return "the variables' domains"
    return str(constraint.origin or family(constraint.name) or f"the {constraint.kind} constraints")


def _counted(title: str, rows: int) -> str:
    return title if rows == 1 else f"{title}, {rows:,} together"


def _in_words(data: ModelData, sums: dict[str, Sum]) -> list[str]:
    """Each as a need or as a limit. A sum that has just been written is not written again."""
    lines, last = [], None
    for title, (terms, constant) in sums.items():
        is_need = bool(terms) and sum(weight for weight, _ in terms) < 0
        side = Sum(tuple(sorted(terms, key=lambda term: term[1]))).times(-1 if is_need else 1)
        said = "the same sum" if side == last else wording.expression(data, side)
        lines.append(f"{title}: {said} " + (f"≥ {constant}" if is_need else f"≤ {-constant}"))
        last = side
    return lines
