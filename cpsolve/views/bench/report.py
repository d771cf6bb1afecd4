"""A sweep's plots and its self-contained page. This needs the `plot` extra."""

from base64 import b64encode
from typing import Any

from cpsolve.jobs.bench.summary import Summary
from cpsolve.views.bench import plots, words
from cpsolve.views.pages import render


def report_files(summary: Summary, settings: dict[str, Any]) -> dict[str, bytes]:
    limit = settings["time limit"]
    images = {"scaling": plots.scaling(summary, limit), "cactus": plots.cactus(summary, limit)}
    page = render(
        "report.html",
        summary=summary,
        settings=settings,
        words=words,
        images={name: b64encode(image).decode() for name, image in images.items()},
    )
    return {"report.html": page.encode(), **{f"{name}.png": it for name, it in images.items()}}
