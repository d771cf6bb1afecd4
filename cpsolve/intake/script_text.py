"""What the text of a script, and of its neighbours, shows of its calls of CP-SAT."""

import ast
import linecache
import re
import sys
import traceback
from collections.abc import Iterator
from typing import Any

from cpsolve.running.user_code import is_library

_SOLVING = re.compile(r"(?i)solve(_?all|_?with_?solution_?callback)?|search_?for_?all_?solutions")
_REPEATING = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def solves(script: str) -> bool:
    """Whether the user's code has a call of CP-SAT anywhere in it."""
    nodes = (node for tree in _trees(script).values() for node in ast.walk(tree))
    solving = (node for node in nodes if _SOLVING.fullmatch(_name(node)))
    return any(
        isinstance(node, ast.Attribute) and _name(node.value) != "linalg" for node in solving
    )


def may_solve_again(script: str) -> bool:
    """False only if the text shows that the call under way is the one call of a solver.

    It is so if plain calls lead to it, with no loop around any, and if neither a solver nor a
    function on that way is named anywhere else.
    """
    trees = _trees(script)
    stack = [
        (frame.f_code, line)
        for frame, line in traceback.walk_stack(sys._getframe())
        if frame.f_code.co_filename in trees
    ]
    nodes = [node for tree in trees.values() for node in ast.walk(tree)]
    functions = [code.co_name for code, _ in stack[:-1]]
    mentions = [name for name in map(_name, nodes) if name in functions or _SOLVING.fullmatch(name)]
    if len(mentions) != len(stack) or any(_hides_calls(node, functions) for node in nodes):
        return True
    callees = [_SOLVING, *(re.compile(re.escape(name)) for name in functions)]
    return not all(
        any(map(callee.fullmatch, _called_once_at(trees[code.co_filename], line)))
        for callee, (code, line) in zip(callees, stack, strict=False)
    )


def _hides_calls(node: ast.AST, functions: list[str]) -> bool:
    """Whether it is a decorator on one of these, or the import of a file that is not yet seen."""
    if isinstance(node, ast.Import):
        return any(alias.name not in sys.modules for alias in node.names)
    if isinstance(node, ast.ImportFrom):
        return node.module not in sys.modules
    return (
        isinstance(node, ast.FunctionDef) and node.name in functions and bool(node.decorator_list)
    )


def _called_once_at(tree: ast.AST, line: int) -> Iterator[str]:
    """The names that this line calls, unless a loop is around it."""
    nodes: list[Any] = [
        node for node in ast.walk(tree) if isinstance(node, (ast.Call, *_REPEATING))
    ]
    around = [node for node in nodes if node.lineno <= line <= node.end_lineno]
    if not any(isinstance(node, _REPEATING) for node in around):
        for call in around:
            is_absls_start = ast.unparse(call.func).endswith("app.run") and call.args
            yield _name(call.args[0] if is_absls_start else call.func)


def _name(node: ast.AST) -> str:
    """The name that a node uses, if any: `f` of both `f` and `x.f`."""
    if isinstance(node, ast.Name):
        return node.id
    return node.attr if isinstance(node, ast.Attribute) else ""


def _trees(script: str) -> dict[str, ast.AST]:
    """The syntax of the script, and of each file of the user's that it has imported."""
    files = {str(getattr(module, "__file__", "")) for module in list(sys.modules.values())}
    paths = {script, *(path for path in files if path.endswith(".py") and not is_library(path))}
    return {path: ast.parse("".join(linecache.getlines(path))) for path in paths}
