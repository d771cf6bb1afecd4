"""Model files, held to their formats' meanings by enumeration and by published answers."""

import bz2
import csv
import gzip
import json
import lzma
import random
import re
from fractions import Fraction
from itertools import product
from math import prod
from pathlib import Path

import pytest
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.core.errors import InputError, NoVerdictError
from cpsolve.core.exact import ratio
from cpsolve.intake import bounds, dimacs, files
from cpsolve.intake.names import kind_of
from cpsolve.models import evaluate
from cpsolve.running.limits import Limits
from tests import models
from tests.support import CASES, cli, needs_cases, seeds

CNF = "c two clauses\np cnf 3 2\n1 -2 0\n2 3 0\n"
LP = "Maximize\n obj: 3 x + 2 y\nSubject To\n c1: x + y <= 4\nBounds\n x <= 3\nGeneral\n x y\nEnd\n"
MPS = """NAME t
ROWS
 N cost
 G need
COLUMNS
    M1 'MARKER' 'INTORG'
    x cost 0.1 need 0.5
    y cost 0.2 need 0.25
    M2 'MARKER' 'INTEND'
RHS
    rhs need 0.75
ENDATA
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, text):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def taken(name, text):
    return files.read(Path(saved(name, text)).read_bytes(), kind_of(name), "model")


def worths(bare):
    """Each solution of the decisions with its objective, by the evaluator alone."""
    data, found = bare.model.data, {}
    for values in product(*(range(domain[0][0], domain[-1][1] + 1) for domain in data.domains)):
        if not evaluate.violation(data, values):
            key = frozenset((data.names[index], values[index]) for index in bare.model.decisions)
            worth = ratio(data.objective.value(values), data.denominator)
            assert found.setdefault(key, worth) == worth
    return found


def assignments(count):
    for bits in product((0, 1), repeat=count):
        key = frozenset((f"x{number}", bit) for number, bit in enumerate(bits, 1))
        yield key, lambda literal, bits=bits: bits[abs(literal) - 1] == (literal > 0)


def random_literals(rng, count, least=0):
    return [rng.choice((1, -1)) * rng.randint(1, count) for _ in range(rng.randint(least, 3))]


def laid_out(rng, clauses):
    """Clauses as they are really kept: split over lines, run together, and among comments."""
    gaps = (" ", " ", "  ", "\t", "\n", "\r\n", "\nc 1 2 0\n", "\n\n")
    return "".join(f"{word}{rng.choice(gaps)}" for clause in clauses for word in (*clause, 0))


@pytest.mark.parametrize("in_bulk_from", [1, 10**9])
def test_a_cnf_has_the_solutions_of_its_clauses_and_xors(in_bulk_from, monkeypatch):
    monkeypatch.setattr(dimacs, "_WORTH_BULK", in_bulk_from)
    for seed in range(150):
        rng = random.Random(seed)
        count = rng.randint(1, 5)
        clauses = [random_literals(rng, count, seed % 9 > 0) for _ in range(rng.randint(0, 4))]
        xors = [random_literals(rng, count, 1) for _ in range(rng.randint(0, 2))]
        text = f"p cnf {count} {len(clauses) + len(xors)}\n{laid_out(rng, clauses)}\n"
        text += "".join(f"x{rng.choice(['', ' '])}{' '.join(map(str, xor))} 0\n" for xor in xors)
        right = {
            key: 0
            for key, holds in assignments(count)
            if all(any(map(holds, clause)) for clause in clauses)
            and all(sum(map(holds, xor)) % 2 for xor in xors)
        }
        bare = taken("f.cnf", text)
        assert (worths(bare), bare.remarks.notes) == (right, ()), text
        if seed < 10:
            counts = {cpsolve.count("f.cnf", method=name) for name in ("bitmask", "cpsat")}
            assert counts == {len(right)}, text


def test_a_wcnf_costs_the_weight_of_its_broken_clauses():
    for seed in range(150):
        rng = random.Random(seed)
        count = rng.randint(1, 4)
        hard = [random_literals(rng, count, 1) for _ in range(rng.randint(0, 2))]
        soft = [(rng.randint(1, 9), random_literals(rng, count)) for _ in range(rng.randint(1, 4))]
        hard.append([count, -count])  # with no header, nothing else says how many there are
        header, mark = rng.choice([("", "h"), ("p wcnf {} {} 50\n", 50), ("p wcnf {} {}\n", "h")])
        clauses = [[mark, *clause] for clause in hard] + [[cost, *clause] for cost, clause in soft]
        text = header.format(count, len(clauses)) + laid_out(rng, clauses)
        right = {
            key: sum(cost for cost, clause in soft if not any(map(holds, clause)))
            for key, holds in assignments(count)
            if all(any(map(holds, clause)) for clause in hard)
        }
        assert worths(taken("f.wcnf", text)) == right, text
        if seed < 10:
            assert cpsolve.solve("f.wcnf").value == min(right.values(), default=None), text
            assert cpsolve.count("f.wcnf") == len(right), text


def test_an_opb_has_negated_literals_and_products():
    relations = {">=": int.__ge__, "<=": int.__le__, "=": int.__eq__}

    def terms(rng):
        return [(rng.randint(-4, 4), random_literals(rng, 3, 1)[:2]) for _ in range(2)]

    def written(rng, own):
        names = ("~x{}", "x{}")
        return " ".join(
            f"{weight:{rng.choice('+-')}} "
            + " ".join(names[literal > 0].format(abs(literal)) for literal in literals)
            for weight, literals in own
        )

    def total(own, holds):
        return sum(weight * prod(map(holds, literals)) for weight, literals in own)

    for seed in range(100):
        rng = random.Random(seed)
        goal = terms(rng)
        rows = [(terms(rng), rng.choice(list(relations)), rng.randint(-2, 2)) for _ in range(2)]
        text = f"* #variable= 4 #constraint= 2\nmin: {written(rng, goal)} ;\n* a comment\n"
        for own, relation, limit in rows:
            text += f"{written(rng, own)}{rng.choice([' ', chr(10)])}{relation} {limit};\n"
        right = {
            key: total(goal, holds)
            for key, holds in assignments(4)
            if all(relations[sign](total(own, holds), limit) for own, sign, limit in rows)
        }
        assert worths(taken("f.opb", text)) == right, text


@pytest.mark.parametrize(
    "kept",
    [
        CNF.replace("\n", "\r\n"),
        CNF.encode("utf-8-sig"),
        CNF.encode("utf-16"),
        gzip.compress(CNF.encode(), mtime=0),
        lzma.compress(CNF.encode()),
        bz2.compress(CNF.encode()),
        CNF + "%\n0\n",
        CNF.replace("2 3 0", "% a comment\n2 3 0"),
        CNF.replace("1 -2 0", "  1 -2 0 c the first"),
        CNF.replace("p cnf 3 2", "p  cnf\t3 2 ").rstrip(),
    ],
)
def test_a_file_is_read_however_it_was_saved(kept):
    assert worths(taken("a.CNF.gz", kept)) == worths(taken("b.dimacs", CNF))


@pytest.mark.parametrize(
    ("name", "text", "count", "note"),
    [
        ("f.cnf", "p cnf 3 1\n1 0\n1 0\n", 4, "says 1 clause, but it has 2"),
        ("f.lp", LP.replace("End\n", ""), 14, "it has no End"),
        ("f.cnf", "p cnf 1 1\n1 3 0\n", 6, "says 1 variable, but it goes up to x3"),
        ("f.cnf", "1 2 0\n", 3, "no `p` line"),
        ("f.cnf", "p cnf 2 1\n1 2\n", 3, "may be cut short"),
        ("f.opb", "* #variable= 2 #constraint= 0\n1 x1 >= 1;\n", 2, "says 0 constraints"),
    ],
)
def test_a_header_that_miscounts_gets_a_note(name, text, count, note):
    done = cli("count", saved(name, text))
    assert (done.stdout, done.returncode) == (f"{count}\n", 0)
    assert note in done.stderr
    with pytest.warns(UserWarning, match=re.escape(note)):
        cpsolve.load(name)


def test_a_projection_is_the_default_for_over():
    name = saved(
        "f.cnf", "c p show 1 0 c the first\np cnf 4 1\nc ind 2 0\nc ind is a comment\n1 2 3 0\n"
    )
    assert (cpsolve.count(name), cpsolve.count(cpsolve.load(name))) == (4, 4)
    assert cli("count", name, "--over", "x").stdout == "14\n"
    assert cli("count", saved("g.cnf", "c p show 0\np cnf 2 1\n1 0\n")).stdout == "1\n"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("f.cnf", "", "it is empty"),
        ("f.cnf", "c nothing\n", "no `p` line and no clauses"),
        ("f.cnf", "p cnf 2 1\n\n1 two 0\n", "line 3: expected a literal or 0, found 'two'"),
        ("f.cnf", "1 2 0\n" * 999 + "1-2 0\n", "line 1000: expected a literal"),
        ("f.cnf", "1 2 0\n" * 999 + f"{-(10**30)} 0\n", "line 1000: expected a literal"),
        ("f.cnf", "p cnf 2 1\n1 2.5 0\n", "line 2: expected a literal"),
        ("f.cnf", "p cnf 2 1\n1 0\np cnf 2 1\n", "line 3: the `p` line must come once"),
        ("f.dimacs", "p edge 2 1\ne 1 2\n", "line 1: expected `p cnf"),
        ("f.cnf", "p cnf 2 4\n1 2 0\n", "cut short; if it is whole, change 4 to 1 in its header"),
        ("f.wcnf", "p wcnf 2 2 9\n9 1 0\n", "says 2 clauses, but it has 1, so .* cut short"),
        ("f.opb", "* #variable= 1 #constraint= 3\n1 x1 >= 1;\n", "3 constraints.* cut short"),
        ("f.opb", "+1 x1 +1 x2!=1 ;", "line 1: a constraint ends with"),
        ("f.cnf.xz", lzma.compress(CNF.encode())[:-9], "cannot be unpacked"),
        ("f.cnf", "p cnf 9999999999 1\n1 0\n", "line 1: .*past the limit of 5,000,000"),
        ("f.cnf", "p cnf 1 1\n9999999999 0\n", "line 2: .*past the limit of 5,000,000"),
        ("f.cnf.gz", gzip.compress(CNF.encode(), mtime=0)[:-9], "cannot be unpacked"),
        ("f.wcnf", "h 1 0\n-3 1 0\n", "line 2: expected a whole weight or h"),
        ("f.opb", "1 x1 >= 1\n1 x2 >= 1;\n", "line 2: .*is a `;` missing"),
        ("f.opb", "1 x1 >= 1;\n1 x2 > 1;\n", "line 2: a constraint ends with"),
        ("f.opb", "1 x1 >= 1", "no closing `;`"),
        ("f.opb", "soft: 5 ;\n[2] 1 x1 >= 1;\n", "line 1: soft constraints"),
        ("f.lp", LP.replace(" x y\n", " x\n"), "'y' is continuous"),
        ("f.lp", LP.replace("x + y", "x - y"), "'y' is unbounded: it has no upper bound"),
        ("f.lp", LP.replace("x + y", "x + [ x * y ]"), "line 4: .* a quadratic term"),
        ("f.lp", LP.replace("2 y", "[ 2 y^2 ] / 2"), "line 2: .* a quadratic term"),
        ("f.lp", LP.replace("<= 4", "<= four"), "line 4: 'c1: x \\+ y <= four' cannot be read"),
        ("f.lp", LP.replace("<= 4", "<= 2 y\n - x <= 3"), "line 4: .* a row is"),
        ("f.lp", LP.replace("x + y <= 4", "x = 1 -> y <= 2"), "line 4: .* no condition"),
        ("f.lp", LP.replace("x + y", "x y"), "line 4: .* no \\+ or - before it"),
        ("f.lp", LP.replace("End", "Semi\n x\nEnd"), "line 10: .* semi-continuous"),
        ("f.lp", LP.replace("End", "SOS\n s: S1:: x:1 y:2\nEnd"), "line 10: .* ordered set"),
        ("f.lp", LP.replace("x <= 3", "x >= 1e30"), "'x' has to be infinite"),
        ("f.lp", f"{LP}Bounds\n y <= 1\nEnd", "line 10: .* after End"),
        ("f.mps", MPS.replace("INTORG", "SOSORG"), "line 6: .* special ordered set"),
        ("f.mps", MPS.replace("ENDATA", "QUADOBJ\n x x 1\nENDATA"), "line 13: .* quadratic"),
        ("f.mps", MPS.replace("ENDATA", "BOUNDS\n SC b x 4\nENDATA"), "line 13: .* semi-cont"),
        ("f.mps", MPS.replace("ENDATA", "BOUNDS\n UP b z 4\nENDATA"), "line 13: .* no column"),
        ("f.mps", MPS.replace("0.2 need", "0.2 nede"), "line 8: .* there is no row 'nede'"),
        ("f.mps", MPS.replace("0.25", "0,25"), "line 8: .* expected a number, found '0,25'"),
        ("f.lp", LP.replace("Maximize\n obj:", "max:"), "line 1: .* starts with Maximize or"),
        (
            "f.mps",
            MPS.replace("rhs need 0.75", "need 0,75 cost 1"),
            "line 11: .* expected a number",
        ),
        ("f.mps", MPS.replace("0.25", "0.25 need 1"), "line 8: .* one or two rows"),
        ("f.mps", MPS.replace("0.75", "0.75\n    other need 1"), "line 12: .* second set"),
        ("f.mps", MPS.replace("ENDATA\n", ""), "no ENDATA"),
        ("f.pbtxt", "variables { domain: [0, 1] }\nvariabels {}\n", "line 2: .*variabels"),
        ("f.pb", "variables { domain: [0, 1] }", "no binary CpModelProto"),
        ("f.pb.txt", "variables { domain: [1, 0] }", "CP-SAT calls the model invalid"),
    ],
)
def test_what_cannot_be_read_exactly_is_refused_by_name(name, text, cause):
    done = cli("solve", saved(name, text))
    assert (done.returncode, done.stdout) == (2, "")
    assert re.match(f"error: {name}: .*{cause}", done.stderr.splitlines()[-1]), done.stderr


def test_the_size_limit_holds_after_unpacking(monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 1 << 20)
    with pytest.raises(InputError, match="unpacked, it is larger than the limit of 1 MB"):
        taken("f.cnf.gz", gzip.compress(b"1 0\n" * 300_000))
    with pytest.raises(InputError, match="larger than the limit of 1 MB"):
        files.take(saved("f.cnf", b"1 0\n" * 300_000), kind_of("f.cnf"), Limits())


def test_reading_keeps_to_the_memory_limit():
    name = saved("f.cnf.gz", gzip.compress(b"1 2 0\n" * 10**7, compresslevel=1))
    done = cli("solve", name, "--memory-limit", 300)
    assert (done.returncode, "reading f.cnf.gz: out of memory" in done.stderr) == (3, True)


def test_weights_of_literals_stop_only_a_count():
    assert cpsolve.count(saved("f.cnf", "c t pwmc\np cnf 2 1\n1 0\n")) == 2
    for weight in ("c p weight 1 0.5 0", "w 1 0.5"):
        name = saved("f.cnf", f"p cnf 2 1\n{weight}\n1 0\n")
        assert cpsolve.solve(name)["x1"] == 1
        for verb in (cpsolve.count, cpsolve.sample, cpsolve.marginals):
            with pytest.raises(InputError, match="weighted counting"):
                verb(name)


def test_decimals_are_exact():
    with_free_row = MPS.replace(" G need", " N spare\n G need").replace(
        "    y", "    x spare 1\n    y"
    )
    name = saved("f.mps", with_free_row)
    result = cpsolve.solve(name)
    assert (result.value, result.bound, result["y"]) == (Fraction(3, 10), Fraction(3, 10), 1)
    assert cli("solve", name).stdout == "0.3\nx = 1\ny = 1\n"
    assert cpsolve.solve(cpsolve.load(name)).value == Fraction(3, 10)
    assert cpsolve.check(name, result)
    assert cpsolve.check(name, Fraction(3, 10))
    assert not cpsolve.check(name, "0.30000000000000004")
    comparison = cpsolve.compare(name, methods=["cpsat", "mip", "highs", "bitmask", "brute"])
    assert [each.text for each in comparison.results] == ["0.3"] * 5


@pytest.mark.parametrize(
    ("old", "new", "best"),
    [
        ("x + y <= 4", "x + y + y <= 4", 9),  # y has no bound of its own, and stands twice
        ("x <= 3", "x <= 2.9999999", 10),
        ("Maximize", "\\ A comment\nMAXIMISE", 11),
        ("x <= 3", "0.2 <= x <= 0.8", None),
        ("x + y <= 4", "x + y <= 4\n c2: 0.0000000001 y >= 0.0000000002", 10),
        ("3 x", "9007199254740993 x", 27021597764222981),
        ("3 x", "2.1000000000000001 x", Fraction(83, 10)),
        ("2 y\n", "2 y + 0.5 \\ not 0.12345678901234567890\n", Fraction(23, 2)),
    ],
)
def test_nothing_is_rounded(old, new, best):
    found = worths(taken("f.lp", LP.replace(old, new)))
    assert max(found.values(), default=None) == best


def test_other_writers_habits():
    pulp = taken("f.mps", f"*SENSE:Maximize\n{MPS}")
    assert (pulp.model.data.sense, "PuLP" in pulp.remarks.notes[0]) == (1, True)
    assert sorted(worths(taken("f.opb", "min: +1e+03 x1 -2.5e1 x2;")).values()) == [
        -25,
        0,
        975,
        1000,
    ]


@pytest.mark.parametrize("form", ["lp", "mps", "wcnf", "cpsat"])
def test_an_export_keeps_the_decisions(form):
    text = cpsolve.export(saved("f.cnf", "c p show 1 3 0\np cnf 3 1\n1 2 3 0\n"), to=form)
    assert cli("count", saved(f"back.{'pbtxt' if form == 'cpsat' else form}", text)).stdout == "4\n"


def test_bounds_follow_through_several_rows():
    lows, highs = [None, None, 0], [None, None, 4]
    rows = [([(2, 0), (-1, 1)], -3, 3), ([(1, 1), (-3, 2)], 1, 1)]
    exact = [bounds.Row("", [(Fraction(a), x) for a, x in t], *ends) for t, *ends in rows]
    bounds.close(lows, highs, exact)
    assert (lows, highs) == ([-1, 1, 0], [8, 13, 4])


def test_numbers_past_64_bits_are_exact_or_declined():
    name = saved("f.wcnf", f"h 1 2 0\n{10**30} -1 0\n{10**30 + 1} -2 0\n")
    assert cpsolve.solve(name, method="bitmask").value == 10**30
    assert "64 bits" in cpsolve.solve(name, method="cpsat").reason
    assert "its reach is 1,000,000" in cpsolve.solve(name, method="highs").reason


@pytest.mark.parametrize("ending", ["pb", "pbtxt", "pb.txt", "txt"])
def test_a_saved_proto(ending):
    m = cp_model.CpModel()
    a, b = m.new_int_var(0, 3, "a"), m.new_int_var(0, 3, "b")
    m.add_all_different(a, b)
    m.maximize(2 * a + b)
    assert m.export_to_file(f"m.{ending}")
    assert json.loads(cli("solve", f"m.{ending}", "--json").stdout)["values"] == {"a": 3, "b": 2}


def optimum_read_back(text, form):
    """The answer of an export, by the formula in its header if it has one."""
    name = saved(f"back.{'pbtxt' if form == 'cpsat' else form}", text)
    value = json.loads(cli("solve", name, "--json").stdout)["value"]
    if value and (formula := re.search(r"answer = \(?(-?\d+) ([-+]) .*?(?: / (\d+))?\n", text)):
        return name, Fraction(int(formula[1]) + int(formula[2] + value), int(formula[3] or 1))
    return name, value and Fraction(value)


@pytest.mark.parametrize("form", ["lp", "mps", "wcnf", "cpsat"])
def test_our_exports_come_back(form):
    for problem in ("seating", "paper"):
        name, value = optimum_read_back(
            cli("export", problem, "--example", "--to", form).stdout, form
        )
        assert value == int(cli("solve", problem, "--example").stdout)
        if problem == "seating":
            assert cli("count", name).stdout == cli("count", problem, "--example").stdout

    written = 0
    for seed in seeds(16):
        m = models.random_model(seed, models.LINEAR, integers=form != "wcnf")
        first = m.get_int_var_from_proto_index(0)
        if seed % 2:
            m.maximize(0.25 * first + 0.1)
        try:
            text = cpsolve.export(m, to=form)
        except NoVerdictError:  # it has no linear form, or is not boolean
            continue
        name, value = optimum_read_back(text, form)
        assert value == cpsolve.solve(m).value, seed
        back = cpsolve.load(name)
        names = [variable.name for variable in back.proto.variables]
        added = [index for index, each in enumerate(names) if re.match(r"interval_\d", each)]
        own = [back.get_int_var_from_proto_index(i) for i in range(len(names)) if i not in added]
        assert cpsolve.count(back, over=own) == cpsolve.count(m), seed
        written += 1
    assert written


@needs_cases
def test_published_answers():
    with (CASES / "models" / "index.tsv").open() as index:
        cases = list(csv.DictReader(index, delimiter="\t"))
    printed = [cli(case["command"], CASES / "models" / case["file"]).stdout for case in cases]
    assert [text.split("\n")[0] for text in printed] == [case["answer"] for case in cases]
