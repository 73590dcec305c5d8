"""Copies t/traps/*.sql, data that other copiers get wrong, and judges each trap's copy.

A trap may read help.numbers (n from 0 to 999), and may have these lines among its comments:

    -- sources: mariadb mysql    the kinds of server that can hold it; by default all
    -- probe: SQL                must give the same answer on both sides
    -- reported: always|across   no exact copy is possible (across: between MySQL and MariaDB), so
                                 a warning or a refusal that names a table of the trap will do
"""

import functools
import re

from .compare import differences
from .rowboat import Rowboat
from .server import NUMBERS, Server
from .tap import TOP, case, equal
from .wire import SqlError

# Small chunks, so that every key gives several bounds.
SETTINGS = {"workers": 3, "chunk_rows": 97}

# The server's count of each write path's use.
COUNTERS = {"LOAD DATA": ["Com_load"], "INSERT": [], "arrays": ["Com_stmt_execute"]}


class Trap:
    def __init__(self, path):
        self.name, self.sql = path.stem, path.read_text()
        self.probes = self._header("probe")
        self.sources = " ".join(self._header("sources")).split()
        self.reported = self._header("reported")

    def _header(self, key):
        return re.findall(rf"^-- {key}: (.*)", self.sql, re.MULTILINE)

    def load(self, database):
        """The names of the tables that it made."""
        before = database.tables()
        database.sql(self.sql)
        return [name for name in database.tables() if name not in before]


def _answer(database, probe):
    try:
        return database.sql(probe)
    except SqlError as error:
        return error


class Batch:
    """Traps that share a source database, so that one run copies them all."""

    def __init__(self, server, traps):
        self.server, self.traps = server, traps

    @functools.cached_property
    def loaded(self):
        self.server.sql(NUMBERS)
        database = self.server.database()
        return database, {trap: trap.load(database) for trap in self.traps}


class Copy:
    """One batch's copy to one target by one write path, made when it is first asked for."""

    def __init__(self, batch, target, path):
        self.batch, self.server, self.path = batch, target, path
        self.rowboat = Rowboat()

    def _counts(self):
        return dict(self.server.sql(
            "SHOW GLOBAL STATUS WHERE variable_name IN ('Com_load', 'Com_stmt_execute')"))

    @functools.cached_property
    def made(self):
        self.server.write_by(self.path)
        target, before = self.server.absent(), self._counts()
        profile = self.rowboat.profile(self.batch.loaded[0], target, settings=SETTINGS)
        result = self.rowboat.run("run", profile, expect=None)
        return target, result, [name for name, n in self._counts().items() if n != before[name]]

    def succeeds(self):
        _, result, used = self.made
        assert result.code == 0, result
        equal(used, COUNTERS[self.path], "the ways of writing that were used")

    def verifies(self):
        assert self.made[1].code == 0, "the run failed"
        self.rowboat.run("verify")

    def is_exact(self, trap):
        (source, tables), (target, result, _) = self.batch.loaded, self.made
        assert target.exists(), f"nothing was copied: exit {result.code}"
        faults = list(differences(source, target, tables[trap]).items())
        for probe in trap.probes:
            if (want := source.sql(probe)) != (got := _answer(target, probe)):
                faults.append(f"{probe} gives {got}, not {want}")
        assert not faults, "\n".join(map(str, faults))

    def is_exact_or_reported(self, trap):
        _, result, _ = self.made
        assert result.code in (0, 2), result
        said = result.lines("error" if result.code else "warning")
        if not any(re.search(rf"\b{name}\b", said) for name in self.batch.loaded[1][trap]):
            assert result.code == 0, result
            self.is_exact(trap)


def _add_copies(exact, inexact, target):
    for path in target.write_paths:
        copy, label = Copy(exact, target, path), f"to {target.kind} by {path}"
        case(f"{label}: the run succeeds", copy.succeeds)
        if path == "LOAD DATA":
            case(f"{label}: verify sees no difference", copy.verifies)
        for trap in exact.traps:
            case(f"{label}: {trap.name}", copy.is_exact, trap)
        for batch in inexact:
            (trap,), alone = batch.traps, Copy(batch, target, path)
            case(f"{label}: {trap.name}, or a report", alone.is_exact_or_reported, trap)


def add_traps(kind):
    """Adds the tests of every trap from this kind of source, to both kinds of target."""
    source = Server(kind, "--max-allowed-packet=64M", hostile=True)
    batch = functools.cache(lambda *traps: Batch(source, traps))
    traps = [Trap(path) for path in sorted((TOP / "t/traps").glob("*.sql"))]
    traps = [trap for trap in traps if kind in (trap.sources or [kind])]
    for target_kind in ("mariadb", "mysql"):
        target = Server(target_kind, "--max-allowed-packet=16M", "--default-time-zone=+05:45",
                        "--character-set-server=latin1", "--collation-server=latin1_bin",
                        hostile=True)
        across = (kind == "mariadb") != (target_kind == "mariadb")
        inexact = [t for t in traps if "always" in t.reported or (across and t.reported)]
        exact = [t for t in traps if t not in inexact]
        _add_copies(batch(*exact), [batch(trap) for trap in inexact], target)
