"""What a compiler can tell of C and C++: by its warnings, and by a build that checks bounds."""

import re
from typing import NamedTuple

_COMMON = ["-g", "-w", "-D_GLIBCXX_SANITIZE_VECTOR"]
# From the most thorough to the least. A compiler may lack a check or its library, and some
# programs link only once they are optimised.
FLAG_SETS = [
    [*_COMMON, f"-fsanitize={checks}", level]
    for checks in ("address,undefined,bounds-strict", "address,undefined", "bounds")
    for level in ("-O0", "-O2")
]
# Leaks and a mismatched `delete` harm no answer.
ENVIRONMENT = {
    "ASAN_OPTIONS": "detect_leaks=0:alloc_dealloc_mismatch=0:print_legend=0:"
    "allocator_may_return_null=1:detect_stack_use_after_return=0",
    "UBSAN_OPTIONS": "print_stacktrace=0",
}

# Naming the row just past the last is how `fill(&a[0][0], &a[n][0], 0)` ends, and is no access.
_INDEX = re.compile(r"runtime error: (index (-?\d+) out of bounds(?![^\[\n]*\[\2\]\[).*)")
_ADDRESS = re.compile(r"AddressSanitizer: ([\w-]*(?:buffer|container)-(?:overflow|underflow))")
# Deep recursion is no fault here: the checks make each frame larger.
_OTHER = re.compile(r"runtime error: (.*)|AddressSanitizer: (?!stack-overflow|DEADLY)([\w-]+) on ")
_UNAVAILABLE = re.compile("Shadow memory|ASan runtime|failed to allocate|error while loading")

# The warnings that often go with a wrong answer. Most others are about style.
_TELLING = re.compile(
    r"parentheses|uninitialized|overflow|shift|return-type|array-bounds|sequence-point|unsequenced"
    r"|format|misleading|dangling-else|empty-body|aggressive-loop|bool-compare|bool-operation"
    r"|tautological|unused-value|div-by-zero|int-in-bool|constant-conversion|type-limits|memset"
)
_IDIOMS = re.compile(r"('.'|arithmetic) in operand of|'&&' within")  # such as `m & m - 1`
_MOST_WARNINGS = 5


class Diagnostic(NamedTuple):
    """What a run of the checked build found, or why it could not look."""

    out_of_bounds: bool
    text: str
    incomplete: bool = False  # the check could not be made, or not to the end


def finding(report: str, file_name: str, name: str) -> Diagnostic | None:
    """The worst thing in a checked run's standard error. `name` is the user's for `file_name`."""
    for pattern in (_INDEX, _ADDRESS, _OTHER):
        if found := pattern.search(report):
            what = re.sub("0x[0-9a-f]+", "…", next(filter(None, found.groups())))
            start = report.rfind("\n", 0, found.start()) + 1
            line = re.search(rf"\b{re.escape(file_name)}:(\d+)", report[start:])
            where = f"at {name}, line {line[1]}" if line else f"in {name}"
            if pattern is _OTHER:
                return Diagnostic(False, f"undefined behaviour {where}: {what}")
            return Diagnostic(True, f"out-of-bounds access {where}: {what}")
    if _UNAVAILABLE.search(report):
        return Diagnostic(
            False,
            "array bounds were not checked: the checked build cannot run here",
            incomplete=True,
        )
    return None


def suspicions(log: str, file_name: str, name: str) -> list[str]:
    """The warnings in a compiler's log that may explain a wrong answer, each with its line."""
    plain = log.replace("\u2018", "'").replace("\u2019", "'")
    pattern = rf"(?m)^{re.escape(file_name)}:(\d+):\d+: warning: (.*) \[-W(.*)]$"
    found = (
        f"The compiler warns of {name}, line {line}: {text}"
        for line, text, kind in re.findall(pattern, plain)
        if _TELLING.search(kind) and not _IDIOMS.search(text)
    )
    return list(dict.fromkeys(found))[:_MOST_WARNINGS]
