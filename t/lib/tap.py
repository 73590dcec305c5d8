"""Registers tests, checks their expectations and reports in TAP."""

import functools
import os
import re
import shutil
import sys
import time
import traceback
from pathlib import Path

from .keeper import SCRATCH

TOP = Path(__file__).resolve().parents[2]
PATIENCE = int(os.environ.get("PATIENCE", 120))  # seconds; only ever spent on a test that is failing
SANITIZER_LOG = SCRATCH / "sanitizer"

_tests = []
cleanups = []  # called when the current test ends, last first


class Skip(Exception):
    """This machine lacks what the test needs. Under CI=true that is a failure."""


def case(name, function, *args, **kwargs):
    """Adds a test that calls function with these arguments."""
    _tests.append((name, functools.partial(function, *args, **kwargs)))


def test(function):
    """Adds a test, named after its function."""
    case(function.__name__.replace("_", " "), function)
    return function


def note(text):
    for line in str(text).splitlines():
        print("#", line)


def equal(got, want, what="values"):
    assert got == want, f"{what}:\n  got  {got!r}\n  want {want!r}"


def contains(text, *parts):
    for part in parts:
        assert part in text, f"{part!r} is not in:\n{text}"


def lacks(text, *parts):
    for part in parts:
        assert part not in text, f"{part!r} is in:\n{text}"


def matches(text, pattern):
    """The match of a regular expression in which ^ and $ stand for the ends of a line."""
    found = re.search(pattern, text, re.MULTILINE)
    assert found, f"nothing matches {pattern!r} in:\n{text}"
    return found


def poll(condition, what="a condition", timeout=PATIENCE, slowest=0.05):
    """The first true result of condition(). `what` may be a function, called only on failure."""
    deadline, pause = time.monotonic() + timeout, 0.002
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what() if callable(what) else what}")
        time.sleep(pause)
        pause = min(pause * 1.5, slowest)
    return result


def program(name):
    """The path of an installed program. Skips the test when there is none."""
    path = shutil.which(name, path=os.environ["PATH"] + ":/usr/local/sbin:/usr/sbin")
    if not path:
        raise Skip(f"{name} is not installed")
    return path


def _sanitizer_reports():
    text = ""
    for path in SCRATCH.glob(SANITIZER_LOG.name + ".*"):
        text += path.read_text(errors="replace")
        path.unlink()
    return text


def _attempt(function):
    """Why the test failed and why it was skipped, each empty if it was not."""
    failure = skipped = ""
    try:
        try:
            function()
        finally:
            while cleanups:
                cleanups.pop()()
    except Skip as reason:
        if os.environ.get("CI") == "true":
            failure = f"{reason}, and CI skips nothing\n"
        else:
            skipped = str(reason)
    except Exception:
        failure = traceback.format_exc()
    return failure + _sanitizer_reports(), skipped


def main():
    """Runs the tests, or those whose names contain one of the command's arguments, and exits."""
    sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
    chosen = [t for t in _tests if any(word in t[0] for word in sys.argv[1:] or [""])]
    if not chosen:
        sys.exit("no test has such a name")
    print(f"1..{len(chosen)}")
    failures = 0
    for number, (name, function) in enumerate(chosen, 1):
        failure, skipped = _attempt(function)
        verdict = "not ok" if failure else "ok"
        print(f"{verdict} {number} - {name}" + (f" # SKIP {skipped}" if skipped else ""))
        for line in failure.splitlines():
            print("#", line[:2000], file=sys.stderr)
        failures += bool(failure)
    sys.exit(1 if failures else 0)
