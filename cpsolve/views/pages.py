"""Self-contained HTML pages. Templates escape everything that they are given."""

import re
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element, tostring

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from cpsolve.core.text import plural, printable
from cpsolve.views.svg import cell_list
from cpsolve.views.terminal import answer, model_size, number, sentence, shape


def render(template: str, **values: Any) -> str:
    """The named template filled with these values. One that it lacks is an error."""
    return _environment().get_template(template).render(values).lstrip()


@cache
def _environment() -> Environment:
    """One for all pages, since it keeps the templates that it has compiled."""
    environment = Environment(
        loader=PackageLoader("cpsolve.views"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_inert,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {
        "cells": cell_list,
        "prose": _prose,
        "model_size": model_size,
        "number": number,
        "plural": plural,
        "answer": answer,
        "shape": shape,
        "printable": printable,
        "sentence": sentence,
        "svg": _inline,
    }
    return environment


def _inert(value: Any) -> Any:
    """Any text may be a user's, and hold control characters. Markup is ours."""
    return printable(value) if type(value) is str else value


def _prose(words: str) -> Markup:
    """Words in which what stands between backticks is code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(printable(words)))))


def _inline(element: Element) -> Markup:
    return Markup(tostring(element, encoding="unicode"))  # ElementTree has escaped its text
