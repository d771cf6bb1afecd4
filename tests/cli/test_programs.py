"""Programs as people keep them: with leftovers from local testing, as a class, in any encoding."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from cpsolve.contest.programs import toolchains
from cpsolve.core.startup import ONE_THREAD
from tests.support import cli, cli_process, needs

TOOLS = {".cpp": "g++", ".java": "javac", ".kt": "kotlinc", ".js": "node", ".go": "go"}
ECHO = 'int a, b, d; scanf("%d %d %d", &a, &b, &d); printf("%d", d);'


def stressed(folder, name, source, problem="paper", given="1 1\n7\n"):
    needs(TOOLS.get(Path(name).suffix, "python3"))
    (folder / name).write_bytes(source if isinstance(source, bytes) else source.encode())
    done = cli("stress", problem, "--json", "--input", "-", name, stdin=given, cwd=folder)
    assert [it.name for it in folder.iterdir()] == [name]
    return done


def cpp(body):
    return f"#include <cstdio>\n#include <fstream>\nint main() {{\n{body}\n}}"


@pytest.mark.parametrize(
    ("name", "source", "warning"),
    [
        ("a.cpp", cpp(f'freopen("input.txt", "r", stdin); {ECHO}'), "reads 'input.txt'"),
        (
            "a.cpp",
            cpp('std::ifstream i("t.in"); std::ofstream o("t.out"); int d; i>>d>>d>>d; o<<d;'),
            "writes 't.out'",
        ),
        ("a.cpp", cpp(f'#ifndef ONLINE_JUDGE\nfreopen("/a.txt", "r", stdin);\n#endif\n{ECHO}'), ""),
        (
            "a.py",
            'import sys\nsys.stdout = open("o/output.txt", "w")\ninput()\nprint(input())',
            "writes",
        ),
        ("a.py", 'import sys\nsys.stdin = open(r"C:\\me\\data")\ninput()\nprint(input())', "reads"),
        ("a.py", 'print(1, file=open("log.txt", "w"))\ninput()\nprint(input())', ""),
        (
            "a.js",
            'console.log(require("fs").readFileSync("dev/stdin", "utf8").split("\\n")[1])',
            "reads",
        ),
        (
            "a.js",
            'const f = process.platform == "win32" ? "input.txt" : "/dev/stdin";'
            'console.log(require("fs").readFileSync(f, "utf8").split("\\n")[1])',
            "",
        ),
        (
            "A.java",
            "class A { public static void main(String[] a) throws Exception {"
            'System.setIn(new java.io.FileInputStream("res/in.txt"));'
            "var s = new java.util.Scanner(System.in); s.nextLine();"
            "System.out.println(s.next()); } }",
            "reads 'res/in.txt'",
        ),
        (
            "a.go",
            'package main\nimport "fmt"\nfunc main() {'
            "var d int; fmt.Scan(&d, &d, &d); fmt.Println(d) }",
            "",
        ),
        ("a.py", "# coding: cp949\n# 종이 조각\ninput()\nprint(input())".encode("cp949"), ""),
        ("a.py", "# 종이 조각\ninput()\nprint(input())".encode("cp949"), ""),
        ("a.cpp", cpp(f"// これは表\n{ECHO}").encode("cp932"), ""),
        ("a.cpp", cpp(f"// šťastný řádek\n{ECHO}").encode("cp1250"), ""),
        (
            "a.cpp",
            cpp(f'freopen((std::string("layout") + ".in").c_str(), "r", stdin);\n{ECHO}'),
            "reads 'layout.in'",
        ),
        (
            "a.py",
            'import os\nprint(open(os.path.dirname(__file__) + "/in.txt").read().split()[2])',
            "reads",
        ),
        ("a.py", "I = input\nclass Solution:\n def go(self): I(); print(I())\nSolution().go()", ""),
    ],
    ids=range(17),
)
def test_a_right_program_passes_however_it_is_kept(name, source, warning, tmp_path):
    done = stressed(tmp_path, name, source)
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (0, "passed")
    assert (warning in done.stderr, bool(done.stderr)) == (True, bool(warning))


ROOM = "2\n1 3\n.x.\n2 1\nx\n.\n"
CLASSES = {
    "a.cpp": "#define int long long\nstruct Solution { int maxStudents(vector<vector<char>>& s) {"
    'cout << "debug"; int n = 0; for (auto r : s) n += r.size() - count(r.begin(), r.end(), 35);'
    "return n; } };",
    "b.cpp": "class CutTheNumbers { public: int maximumSum(vector<string> b) {"
    "return stoi(b[0]); } };"
    'int main() { puts("my tests"); }',
    "a.java": "class Solution { public int maxStudents(char[][] s) { int n = 0; List<Integer> l;"
    "for (char[] r : s) for (char c : r) if (c != 35) n++; return n; } }",
    "b.java": "package p; public class CutTheNumbers { public static void main(String[] a) {}"
    "public int maximumSum(String[] b) { return Integer.parseInt(b[0]); } }",
    "a.kt": "class Solution { fun maxStudents(s: Array<CharArray>) ="
    " s.map { r -> r.count { it != '#' } }.sum() }",
    "a.py": "class Solution:\n def maxStudents(self, s: List[List[str]]):\n  print(s)\n"
    "  return sum(it != '#' for it in chain(*s))",
    "b.py": "class CutTheNumbers:\n def maximumSum(self, board):\n  'read(it)'\n"
    "  return int(board[0])",
}


@pytest.mark.parametrize("name", CLASSES)
def test_a_sites_class_is_given_a_main(name, tmp_path):
    posed = ("seating", ROOM) if name[0] == "a" else ("paper", "1 2\n47\n")
    done = stressed(tmp_path, name, CLASSES[name], *posed)
    assert (done.returncode, "with a `main` of ours" in done.stderr) == (0, True)


@pytest.mark.parametrize(
    ("name", "source", "said"),
    [
        ("a.cpp", cpp(f'freopen("/no/such/in.txt", "r", stdin); {ECHO}'), "line 4: its input goes"),
        (
            "a.py",
            'import sys\nsys.stdout = open("/no/out.txt", "w")\ninput()',
            "line 2: its output",
        ),
        ("a.java", CLASSES["a.java"], "has no `main` that reads the input; give it one, or write"),
        ("a.js", "var maximumSum = board => 0", "has no `main`"),
        ("a.cpp", cpp('int d; scanf_s("%d", &d);'), "scanf_s is Visual Studio's"),
        ("a.py", "print 7", "looks like Python 2"),
        ("a.hs", "main = print 7", "`-- COMMAND`"),
    ],
    ids=range(7),
)
def test_what_cannot_be_run_is_refused_with_its_cause(name, source, said, tmp_path):
    done = stressed(tmp_path, name, source)
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(
    "source",
    [
        'input()\nopen("debug.log", "w").write(input())',
        'import os, sys\nif "LOCAL" in os.environ: sys.stdin = open("/me/in.txt")\n[][0]',
    ],
)
def test_a_real_fault_is_not_put_down_to_a_file(source, tmp_path):
    assert stressed(tmp_path, "a.py", source).returncode == 1


def test_the_replay_line_works_for_any_path(tmp_path):
    (tmp_path / (name := "a\u2005b\t'$x.py")).write_text("print(-5)")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    replay = cli("stress", "paper", name, cwd=tmp_path).stdout.split("Replay: ")[1]
    again = subprocess.run(replay, shell=True, cwd=tmp_path, env=environment, capture_output=True)
    assert again.stdout.startswith(b"Wrong answer in run 1")


def test_a_program_is_not_held_to_our_one_thread():
    environment = {name: it for name, it in os.environ.items() if name not in ONE_THREAD}
    program = ("sh", "-c", "echo ${OPENBLAS_NUM_THREADS:-7}")
    done = cli_process(
        "stress", "paper", "--input", "-", "--", *program, stdin="1 1\n7\n", env=environment
    )
    assert done.returncode == 0, done.stdout


def test_on_macos_the_linker_sets_the_stack(tmp_path, monkeypatch):
    needs("g++")
    monkeypatch.setattr(sys, "platform", "darwin")
    recipe = toolchains.RECIPES[".cpp"](tmp_path / "a.cpp", "", tmp_path)
    assert ("-Wl,-stack_size,0x20000000" in recipe.compile, recipe.own_stack) == (True, True)
