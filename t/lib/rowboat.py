"""Runs the rowboat under test, as an operator with a home and a state file of their own."""

import itertools
import json
import os
import re
import signal
import subprocess
from pathlib import Path

from .keeper import scratch
from .server import Database, free_port
from .tap import PATIENCE, SANITIZER_LOG, TOP, cleanups, poll

BINARY = Path(os.environ.get("ROWBOAT") or TOP / "build/rowboat").resolve()

_numbers = itertools.count(1)

# Read after the system's option files, so that a URL with no address never finds a real server.
_FENCE = scratch("fence")
(_FENCE / "my.cnf").write_text(f"[client]\nsocket = {_FENCE}/nothing\nport = {free_port()}\n")


def _sanitizer_options():
    """Reports go to files, where the harness finds even those of a detached engine."""
    own = {"ASAN_OPTIONS": "", "UBSAN_OPTIONS": "print_stacktrace=1",
           "TSAN_OPTIONS": f"suppressions='{TOP}/t/lib/tsan.supp'"}
    return {name: f"{options}:{os.environ.get(name, '')}:log_path={SANITIZER_LOG}:exitcode=99"
            for name, options in own.items()}


class Result:
    def __init__(self, args, code, out, err):
        self.args, self.code, self.out, self.err = args, code, out, err

    def __str__(self):
        return f"rowboat {' '.join(self.args)}: exit {self.code}\n{self.out}{self.err}"

    @property
    def json(self):
        return json.loads(self.out)

    def lines(self, kind):
        """Its "warning" or "error" lines, as one text."""
        return "\n".join(re.findall(rf"^{kind}:.*", self.err, re.MULTILINE))


class Process:
    """A rowboat in the background. It is killed when the test ends."""

    def __init__(self, args, input="", **popen):
        self.args = [str(arg) for arg in args]
        self._folder = scratch("run")
        (self._folder / "in").write_text(input)
        with open(self._folder / "in") as stdin, open(self._folder / "out", "w") as stdout, \
                open(self._folder / "err", "w") as stderr:
            self._popen = subprocess.Popen([BINARY, *self.args], stdin=stdin, stdout=stdout,
                                           stderr=stderr, **popen)
        self.pid = self._popen.pid
        cleanups.append(self.kill)

    def _output(self, name):
        return (self._folder / name).read_bytes().decode(errors="surrogateescape")

    @property
    def err(self):
        """Its standard error so far."""
        return self._output("err")

    def running(self):
        return self._popen.poll() is None

    def signal(self, number):
        self._popen.send_signal(number)

    def kill(self):
        self._popen.kill()
        self._popen.wait()

    def stopped(self):
        """Waits for the stop that stop_at asked for: the boundary's name, or None if it ended."""
        def frozen():
            stat = Path(f"/proc/{self.pid}/stat").read_text()
            return stat.rpartition(")")[2].split()[0] == "T"

        poll(lambda: not self.running() or frozen(), lambda: f"rowboat to stop:\n{self.err}")
        return re.findall(r"stopped at ([\w-]+)", self.err)[-1] if self.running() else None

    def go_on(self):
        self.signal(signal.SIGCONT)

    def wait(self, expect=0, timeout=PATIENCE):
        """Its Result. expect is the exit code, a tuple of those allowed, or None for any."""
        poll(lambda: not self.running(), lambda: f"rowboat to end:\n{self.err}", timeout)
        result = Result(self.args, self._popen.returncode, self._output("out"), self.err)
        allowed = expect if isinstance(expect, tuple) else (expect,)
        assert expect is None or result.code in allowed, f"expected exit {expect} from {result}"
        return result


class Rowboat:
    def __init__(self):
        self.home = scratch("home")
        self.state = self.home / "state.db"
        self.env = {
            "PATH": os.environ["PATH"], "LANG": "C.UTF-8", "TZ": "UTC",
            "HOME": str(self.home), "TMPDIR": str(self.home), "ROWBOAT_STATE": str(self.state),
            "MYSQL_HOME": str(_FENCE), "MYSQL_UNIX_PORT": f"{_FENCE}/nothing",
            "SSL_CERT_FILE": os.devnull,  # or Connector/C parses the system's for each connection
            "G_DEBUG": "fatal-warnings", "G_SLICE": "always-malloc", **_sanitizer_options(),
        }

    def write(self, name, content):
        """A file in its home, holding exactly this text or these bytes."""
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def profile(self, source, target, file=None, **keys):
        """Writes a profile. Each endpoint is a Database or a dict; keys are the other keys."""
        ends = {side: {"url": end.url} if isinstance(end, Database) else end
                for side, end in (("source", source), ("target", target))}
        text = json.dumps({**ends, **keys}, indent=2, ensure_ascii=False)  # JSON is YAML
        return self.write(file or f"profile{next(_numbers)}.yaml", text + "\n")

    def start(self, *args, env=None, stop_at=None, **options):
        """A Process in its home. env adds variables, or with None removes them.

        stop_at is "BOUNDARY:N" or "*:N". options are input (a text) and those of Popen.
        """
        merged = {**self.env, "ROWBOAT_STOP_AT": stop_at, **(env or {})}
        variables = {name: str(value) for name, value in merged.items() if value is not None}
        return Process(args, env=variables, **{"cwd": self.home, **options})

    def run(self, *args, expect=0, **options):
        """start, then wait."""
        return self.start(*args, **options).wait(expect)

    def status(self, *job):
        return self.run("status", "--json", *job).json

    def await_state(self, state, *job):
        """Polls until the job is in this state, and returns its status."""
        return poll(lambda: (status := self.status(*job))["state"] == state and status,
                    lambda: f"state {state}: {self.status(*job)}")
