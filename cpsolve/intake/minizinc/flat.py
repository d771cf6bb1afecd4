"""A FlatZinc file as a whole model, in the terms of the model that it was flattened from."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import product
from typing import Any

from cpsolve.core.errors import InputError
from cpsolve.core.text import plural
from cpsolve.intake.minizinc import bounds
from cpsolve.intake.minizinc.constraints import Translator
from cpsolve.intake.minizinc.syntax import Ints, Name, Statement, statements
from cpsolve.intake.minizinc.unfolded import unwrapped
from cpsolve.models.bare import Bare, Remarks
from cpsolve.models.builder import Builder
from cpsolve.models.constraints import among, equal, minus
from cpsolve.models.data import BOOLEAN, Constraint, Domain, Origin, Sum, total, within

Placer = Callable[[Statement], Origin | None]  # where in a user's files a statement comes from

DECLARE = "cpsolve_declare"
_NOT_WHOLE = {
    "float": "a float; only whole numbers are taken",
    "set": "a set; give the .mzn, whose sets are taken",
}


def read(text: str, remarks: Remarks, place: Placer | None = None, is_loose: bool = False) -> Bare:
    """The model in this text. With a `place`, it has our declarations, and errors name a file.

    If it `is_loose`, a bound that we work out is so wide that it stands in for no constraint.
    """
    every = list(statements(text))
    if not every or every[-1].kind not in ("satisfy", "minimize", "maximize"):
        raise InputError("it does not end with a `solve` statement; the file may be cut short")
    return _Reader(every, place).bare(remarks, is_loose)


class _Reader:
    def __init__(self, every: Sequence[Statement], place: Placer | None) -> None:
        self.place, self.goal, self.builder = place, every[-1], Builder()
        self.declared = {own.name: own for own in every if own.kind in ("var", "array", "value")}
        self.rows = [own for own in every if own.kind == "constraint" and own.name != DECLARE]
        self.names = list(self._declarations(every) if place else self._outputs())
        self.values: dict[str, Any] = {}  # of each identifier that has been met
        self.definitions: dict[str, Statement] = {}  # of those that need no variable
        self.made_by: dict[int, Statement] = {}
        self.current = self.goal
        self.lines: dict[int, Origin] = {}
        self.labels: dict[str, Sequence[str]] = {}

    def bare(self, remarks: Remarks, is_loose: bool) -> Bare:
        builder = self.builder
        try:
            self.rows = unwrapped(self.rows, self._is_introduced, self._words, self._entries)
            self._find_definitions()
            self._name_variables()
            self._add_rows()
        except InputError as error:
            raise InputError(f"{self._where(self.current)}: {error}") from None
        except (AttributeError, TypeError, ValueError, IndexError):
            if self.place:  # then MiniZinc wrote the file, and the fault is ours
                raise
            cause = f"{self.current.name} has other arguments than FlatZinc gives it"
            raise InputError(f"{self._where(self.current)}: {cause}") from None
        loose = self.lines.keys() if is_loose else ()
        if unbounded := bounds.narrow(builder.domains, builder.constraints, loose):
            raise InputError(self._no_bounds(unbounded))
        origins = {at: own.origin for at, own in enumerate(builder.constraints) if own.origin}
        return builder.bare(
            remarks._replace(origins=origins, declared=self.lines, labels=self.labels)
        )

    def _declarations(self, every: Sequence[Statement]) -> Iterator[tuple[str, Any, Statement]]:
        """Each declared variable's name, what stands for it, and the statement that says so."""
        rows = (own for own in every if own.kind == "constraint" and own.name == DECLARE)
        for row in sorted(rows, key=lambda own: own.value[3]):
            names, parts = map(self._entries, row.value[:2])
            yield from ((name, part, row) for name, part in zip(names, parts, strict=True))

    def _outputs(self) -> Iterator[tuple[str, Any, Statement]]:
        """The same for a plain file: what it prints, and all that is not introduced."""
        shown = set()
        for own in self.declared.values():
            if "output_array" in own.notes:
                axes = [axis.domain for axis in own.notes["output_array"][0]]
                indices = product(
                    *(range(axis[0][0], axis[0][1] + 1) if axis else () for axis in axes)
                )
                for index, part in zip(indices, own.value, strict=True):
                    shown.add(part)
                    yield f"{own.name}[{','.join(map(str, index))}]", part, own
        for own in self.declared.values():
            is_hidden = "var_is_introduced" in own.notes or own.name.startswith("X_INTRODUCED_")
            is_hidden |= Name(own.name) in shown
            if own.kind == "var" and ("output_var" in own.notes or not is_hidden):
                yield own.name, Name(own.name), own

    @cached_property
    def _named(self) -> set[str]:
        """The identifiers that stand for declared variables."""
        return {part.word for _, part, _ in self.names if isinstance(part, Name)}

    def _is_introduced(self, word: str) -> bool:
        return word not in self._named and self.declared[word].value is None

    def _entries(self, given: Any) -> list[Any]:
        entries: list[Any] = self.declared[given.word].value if isinstance(given, Name) else given
        return entries

    def _find_definitions(self) -> None:
        """Of the introduced variables that only restate another, or only hold the objective."""
        uses = Counter(word for row in self.rows for word in self._words(row.value))
        for row in self.rows:
            self.current = row
            if row.name == "bool2int" and isinstance(row.value[1], Name):
                word = row.value[1].word
            elif row.name == "int_lin_eq" and (defined := row.notes.get("defines_var")):
                word, parts = defined[0].word, self._entries(row.value[1])
                weights = [
                    weight
                    for weight, part in zip(self._entries(row.value[0]), parts, strict=True)
                    if part == defined[0]
                ]
                is_objective = defined[0] == self.goal.value and uses[word] == 1
                if (
                    word in self._named
                    or weights not in ([1], [-1])
                    or not (len(parts) == 2 or is_objective)
                ):
                    continue
            else:
                continue
            if (
                word in self.declared
                and self.declared[word].value is None
                and self.declared[word].kind == "var"
            ):
                self.definitions.setdefault(word, row)

    def _words(self, given: Any) -> Iterator[str]:
        """The variables that are mentioned, once for each mention."""
        if isinstance(given, Name) and given.word in self.declared:
            value = self.declared[given.word].value
            yield from [given.word] if value is None else self._words(value)
        elif isinstance(given, list):
            for part in given:
                yield from () if type(part) is int else self._words(part)

    def _value(self, given: Any) -> Any:
        """A sum, a set, or a list of those."""
        if type(given) is int:
            return Sum((), given)
        if isinstance(given, list):
            return list(map(self._value, given))
        if isinstance(given, Ints):
            return given
        if not isinstance(given, Name):
            raise InputError(f"{given!r} is no whole number, and only those are taken")
        if given.word not in self.values:
            if given.word not in self.declared:
                raise InputError(f"{given.word} is not declared")
            self.values[given.word] = self._made(self.declared[given.word])
        value = self.values[given.word]
        return value if given.place is None else value[given.place - 1]

    def _made(self, declaration: Statement) -> Any:
        if declaration.kind != "var":
            return self._value(declaration.value)
        domain = self._domain(declaration)
        if declaration.value is not None:
            value = self._value(declaration.value)
        elif row := self.definitions.pop(declaration.name, None):
            value = self._defined(declaration.name, row)
        else:
            value = None
        if value is None or declaration.name in self.values:
            if declaration.name not in self.values:  # or else two were defined by each other
                self.made_by[len(self.builder.domains)] = declaration
                self.values[declaration.name] = self.builder.variable(domain or BOOLEAN)
            made = self.values[declaration.name]
            self.builder.add([] if domain else [Constraint("bool_or", [])])
            self.builder.add([] if value is None else [equal(minus(made, value))])
            return made
        if not self._is_within(value, domain):
            self._add_from(declaration, lambda: self.builder.add([among(value, domain)]))
        return value

    def _defined(self, word: str, row: Statement) -> Sum:
        """What the row makes of the variable. The row itself then says nothing more."""
        if row.name == "bool2int":
            boolean: Sum = self._value(row.value[0])
            return boolean
        pairs = list(zip(*map(self._entries, row.value[:2]), strict=True))
        [own] = (weight for weight, part in pairs if part == Name(word))
        others = total(
            self._value(part).times(weight) for weight, part in pairs if part != Name(word)
        )
        return minus(self._value(row.value[2]), others).times(own)

    def _domain(self, declaration: Statement) -> Domain:
        if isinstance(declaration.type, Ints):
            return declaration.type.domain
        if declaration.type not in ("int", "bool"):
            self.current = declaration
            name = next(
                (own for own, part, _ in self.names if part == Name(declaration.name)), None
            )
            what = _NOT_WHOLE.get(declaration.type, "of an unknown type")
            raise InputError(f"{name or 'a value here'} is {what}")
        return BOOLEAN if declaration.type == "bool" else bounds.UNBOUNDED

    def _is_within(self, value: Sum, domain: Domain) -> bool:
        low, high = self.builder.span(value)
        if domain == bounds.UNBOUNDED or any(
            start <= low and high <= stop for start, stop in domain
        ):
            return True
        if len(value.terms) != 1 or high - low > 10_000:
            return False
        [(weight, variable)] = value.terms
        taken = (
            own for start, stop in self.builder.domains[variable] for own in range(start, stop + 1)
        )
        return all(within(domain, weight * own + value.constant) for own in taken)

    def _name_variables(self) -> None:
        """Each name gets its own variable, though MiniZinc may have fixed it or joined two."""
        builder = self.builder
        for name, part, row in self.names:
            self.current = row
            value = self._value(part)
            if (variable := value.variable) is None or builder.names[variable]:
                domain = (builder.span(value),) if variable is None else builder.domains[variable]
                twin, variable = builder.variable(domain), len(builder.names) - 1
                if value.terms:
                    self._add_from(row, partial(builder.add, [equal(minus(twin, value))]))
            builder.names[variable] = name
            if self.place and (origin := self.place(row)):
                self.lines[variable] = origin
                if labels := self._entries(row.value[2]):
                    self.labels[name] = labels

    def _add_rows(self) -> None:
        translator, spent = Translator(self.builder), set(map(id, self.definitions.values()))
        for own in self.declared.values():  # even one in no constraint may have no value at all
            if own.kind == "var" and (own.type != "bool" or own.value is not None):
                self.current = own
                self._value(Name(own.name))
        # A circuit comes first, so that its arcs can stand in for its variables.
        for row in sorted(self.rows, key=lambda own: own.name != "cpsolve_circuit"):
            self.current = row
            if id(row) not in spent:
                self._add_from(row, partial(translator.add, row.name, self._value(row.value)))
        self.current = self.goal
        if self.goal.kind != "satisfy":
            self.builder.optimise(
                [(1, self._value(self.goal.value))], 1 if self.goal.kind == "maximize" else -1
            )

    def _add_from(self, row: Statement, add: Callable[[], None]) -> None:
        """Do what adds some constraints, and give those the row's line and name."""
        constraints, first = self.builder.constraints, len(self.builder.constraints)
        add()
        origin = self.place(row) if self.place else None
        name = "".join(row.notes.get("mzn_constraint_name", ()))
        constraints[first:] = [
            own._replace(origin=origin, name=name) for own in constraints[first:]
        ]

    def _where(self, statement: Statement) -> str:
        if self.place is None:
            return f"line {statement.line}"
        origin = self.place(statement)
        return f"{origin.file}, line {origin.line} ({origin.text})" if origin else "in the model"

    def _no_bounds(self, unbounded: Sequence[int]) -> str:
        named = [variable for variable in unbounded if self.builder.names[variable]]
        first = (named or unbounded)[0]
        origin = self.lines.get(first)
        where = (
            f"{origin.file}, line {origin.line}"
            if origin
            else self._where(self.made_by.get(first, self.goal))
        )
        others = f", nor have {plural(len(named) - 1, 'other')}" if len(named) > 1 else ""
        name = self.builder.names[first] or "a value here"
        return f"{where}: {name} has no bounds{others}; give it some, as in `var 0..1000`"
