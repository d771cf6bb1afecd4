"""Faulty seating methods, to show that the cross-check can fail. Workers import this module."""

import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from cpsolve.contest.catalogue import find
from cpsolve.models.answer import IMPOSSIBLE, Answer, Reformulation
from cpsolve.solving.method import ByHand, Function, Method
from tests.support import attempt


def method(fault, *arguments):
    return Method(fault, ByHand(Function("tests.planted:build", (fault, arguments)), "planted"))


def seating_with(*methods):
    seating = find("seating")
    own = [seating.menu.named(seating.question, name) for name in ("bitmask", "networkx")]
    solving = seating.menu.solving._replace(listed=[*methods, *own])
    return replace(seating, menu=replace(seating.menu, solving=solving))


def build(fault, arguments, board, question=None):
    return Reformulation({}, lambda seconds: globals()[fault](board, *arguments))


def _right(board):
    return attempt(find("seating"), "networkx", board).solve(None)


def nobody(board):
    return Answer(np.zeros_like(board))


def everybody(board):
    return Answer(board)


def unfinished(board):
    return Answer(np.zeros_like(board), finished=False)


def boastful(board):
    return _right(board)._replace(claimed=99)


def forged(board):
    """One student fewer, with a pair repeated so that the bound seems to meet it."""
    seated, certificate, *_ = _right(board)
    seated.flat[seated.argmax()] = False
    return Answer(seated, {"pairs": [*certificate["pairs"], certificate["pairs"][0]]})


def hangs(board, pid_file):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    Path(pid_file).write_text(f"{os.getpid()} {child.pid}")
    time.sleep(600)


def raises(board):
    raise ZeroDivisionError("planted")


def segfaults(board):
    os.kill(os.getpid(), signal.SIGSEGV)


def eats_memory(board):
    hoard = [b"x" * 2**24 for _ in range(32)]
    time.sleep(600)
    return hoard


def counts(board, ways):
    return Answer(None, claimed=ways)


def impossible(board):
    return IMPOSSIBLE
