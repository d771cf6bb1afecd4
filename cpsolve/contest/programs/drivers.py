"""A `main` for a class that was written for LeetCode or TopCoder.

Each driver calls a new object for each board. What the class prints goes to standard error, since
those sites take only the value that it returns.
"""

import re
from string import Template

from cpsolve.contest.generating import Site
from cpsolve.contest.programs.sources import without_texts
from cpsolve.core.errors import InputError
from cpsolve.core.text import listing

_READS_INPUT = re.compile(
    r"\b(cin\s*>>|\w*scanf|f?gets\b|getc(har)?\w*\s*\(|getline|f?read\s*\(|[rR]ead[lL]|[sS]tdin|"
    r"fileinput|ifstream|FileReader|readFileSync|Scan(ln|f|ner)?\s*\(|(raw_)?input\b|open\s*\()"
    r'|System\.(in\b|"")|#\s*include\s*""'
)
_CLASS_ALONE = re.compile(r"\b(class|struct|impl)\s+(Solution|CutTheNumbers)\b")
_CPP_HEADERS = (
    "algorithm array bitset cassert climits cmath cstdio cstdlib cstring deque functional iostream "
    "list map numeric queue set sstream stack string unordered_map unordered_set vector unistd.h"
)
# It comes before the user's code, which may redefine `int`.
_CPP = """
#if __has_include(<bits/stdc++.h>)
#include <bits/stdc++.h>
#endif
using namespace std;
template <class Call> int cpsolve_drive(Call call) {
    FILE *answers = fdopen(dup(1), "w");
    dup2(2, 1);
    int boards = 1, rows, columns;
    if ($counted) cin >> boards;
    while (boards-- && cin >> rows >> columns) {
        vector<$row> board;
        for (string row; rows-- && cin >> row;) {
            replace(row.begin(), row.end(), 'x', '#');
            board.emplace_back(row.begin(), row.end());
        }
        fprintf(answers, "%lld\\n", (long long)call(board));
    }
    return fclose(answers);
}
#define main cpsolve_their_main
#line 1
"""
_CPP_MAIN = """
#undef main
signed main() { return cpsolve_drive([](auto &it) { return (new $name())->$method(it); }); }
"""
_JAVA = """
class CpsolveDriver {
    public static void main(String[] arguments) throws Exception {
        java.io.PrintStream answers = System.out;
        System.setOut(System.err);
        java.util.Scanner in = new java.util.Scanner(System.in);
        for (int boards = $counted ? in.nextInt() : 1; boards > 0; boards--) {
            $row[] board = new $array;
            in.nextInt();
            for (int r = 0; r < board.length; r++) board[r] = in.next().replace('x', '#')$convert;
            answers.println(new $name().$method(board));
        }
    }
}
"""
_KOTLIN = """
fun main() {
    val answers = System.out
    System.setOut(System.err)
    val given = java.util.Scanner(System.`in`)
    repeat(if ($counted) given.nextInt() else 1) {
        val rows = given.nextInt()
        given.nextInt()
        answers.println($name().$method(Array(rows) { given.next().replace('x', '#')$convert }))
    }
}
"""
_PYTHON = """
import contextlib, runpy, sys
sys.setrecursionlimit(10**5)
known = {}
for module in "typing collections functools itertools heapq bisect math string builtins".split():
    exec(f"import {module}; from {module} import *", known)
sys.path[0] = sys.argv[1].rpartition("/")[0]
words, answers = iter(sys.stdin.read().replace("x", "#").split()), sys.stdout
with contextlib.redirect_stdout(sys.stderr):
    theirs = runpy.run_path(sys.argv[1], known)["$name"]
    for _ in range(int(next(words)) if $counted else 1):
        rows, _ = int(next(words)), next(words)
        print(theirs().$method($board(next(words)) for _ in range(rows))), file=answers)
"""
_JVM_IMPORTS = {
    ".java": "import java.util.*; import java.util.function.*; import java.util.stream.*; ",
    ".kt": "import java.util.*; import kotlin.math.*; ",
}
_LANGUAGES = {".cpp": "C++", ".java": "Java", ".kt": "Kotlin", ".py": "Python"}


def needs_driver(name: str, code: str, ending: str, site: Site | None) -> bool:
    """Whether the source is the site's class, to which we must add a `main`.

    Raises `InputError` for a source that is no program, and that cannot be made one.
    """
    code = without_texts(code.replace('"bits/stdc++.h"', "<>"))
    has_method = site and re.search(rf"\b({site.method}|{_snake(site.method)})\b", code)
    is_script = ending in (".py", ".js")
    no_main = not is_script and not re.search(r"\bmain\b", code)
    has_class = has_method or (is_script and _CLASS_ALONE.search(code))
    is_class_alone = has_class and not _READS_INPUT.search(code)
    if not (is_class_alone or (no_main and '#include "' not in code)):
        return False
    if (
        site
        and has_method
        and ending in _LANGUAGES
        and re.search(rf"(class|struct)\s+{site.name}\b", code)
    ):
        return True
    advice = "this problem has no class form, so give it a `main` that reads standard input"
    if site:
        advice = (
            f"give it one, or write {site.title}'s `{site.name}.{site.method}` in "
            f"{listing(_LANGUAGES.values(), 'or')}"
        )
    raise InputError(f"{name} has no `main` that reads the input; {advice}")


def driven(text: str, ending: str, site: Site) -> str:
    """The source with its driver. Its lines keep their numbers."""
    if ending == ".py":
        return text
    values = site._asdict() | {"counted": str(site.counted).lower()}
    values["convert"] = ".toCharArray()" if site.by_cell else ""
    if ending == ".cpp":
        values["row"] = "vector<char>" if site.by_cell else "string"
        headers = "".join(f"#include <{header}>\n" for header in _CPP_HEADERS.split())
        before, after = (Template(template).substitute(values) for template in (_CPP, _CPP_MAIN))
        return headers + before + text + after
    values["row"] = "char[]" if site.by_cell else "String"
    values["array"] = "char[in.nextInt()][]" if site.by_cell else "String[in.nextInt()]"
    package = re.search(r"(?m)^\s*package\s+[\w.]+\s*;?", text)
    split = package.end() if package else 0
    joint = "; " if package and not package[0].endswith(";") else ""
    text = text[:split] + joint + _JVM_IMPORTS[ending] + text[split:]
    text = re.sub(r"\bfun\s+main\b", "fun theirMain", text)
    return text + Template(_JAVA if ending == ".java" else _KOTLIN).substitute(values)


def python_driver(site: Site) -> str:
    """A script that is given the user's file as its argument."""
    board = "list(list" if site.by_cell else "tuple(str"
    return Template(_PYTHON).substitute(site._asdict(), board=board)


def _snake(name: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name)
