from tests.support import cli


def page_of(visit, folder, *arguments, stdin="", **options):
    done = cli("explain", "--html", "p.html", *arguments, cwd=folder, stdin=stdin)
    assert done.returncode == 0, done.stderr
    return visit(folder / "p.html", **options)
