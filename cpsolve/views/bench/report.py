"""The files that are made from a sweep's records."""

from importlib.util import find_spec

from cpsolve.jobs.bench.folder import Folder
from cpsolve.jobs.bench.summary import Summary
from cpsolve.views.bench import table, words
from cpsolve.views.bench.grid import grid_of
from cpsolve.views.bench.latex import latex
from cpsolve.views.bench.spreadsheet import spreadsheet
from cpsolve.views.pages import render


def can_plot() -> bool:
    """Whether matplotlib is installed. This does not import it."""
    return find_spec("matplotlib") is not None


def write_report(summary: Summary, folder: Folder) -> list[str]:
    """The plots and the page need the `plot` extra. Gives the names of what was written."""
    files = {
        "results.csv": spreadsheet(summary),
        "summary.md": table.markdown(summary),
        "summary.tex": latex(summary),
    }
    if can_plot():
        from cpsolve.views.bench import plots

        limit = folder.settings["time limit"]
        values = {"summary": summary, "folder": folder, "words": words, "grid_of": grid_of}
        files["report.html"] = render("report.html", plots=plots, limit=limit, **values).encode()
        files |= plots.files(summary, limit)
    for name, data in files.items():
        folder.write(name, data)
    return list(files)
