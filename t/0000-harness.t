#!/usr/bin/env python3
"""The other tests are only as good as the comparison, and as clean as the keeper."""

import subprocess
import sys
from pathlib import Path

from lib import TOP, Server, assert_same, case, contains, differences, equal, main, poll, test

SAMPLE = """
    SET sql_mode = '';
    CREATE TABLE t (f FLOAT, e ENUM('x',''), s VARCHAR(9), b BLOB, KEY by_s (s),
                    hidden INT /*!80023 INVISIBLE */ /*M! INVISIBLE */);
    INSERT INTO t (f, e, s, b, hidden) VALUES (16777215, '', 'a', REPEAT('b', 99), 1),
        (0, 'x', NULL, '', 2), (0, 'x', NULL, '', 2)
"""
DAMAGE = [
    "UPDATE t SET f = 16777214 WHERE f > 0",
    "UPDATE t SET e = 'unknown' WHERE f > 0",
    "UPDATE t SET s = 'A' WHERE f > 0",
    "UPDATE t SET s = 'a ' WHERE f > 0",
    "UPDATE t SET s = '' WHERE s IS NULL",
    "UPDATE t SET b = CONCAT(REPEAT('b', 98), 'c') WHERE f > 0",
    "UPDATE t SET hidden = 3 WHERE f > 0",
    "DELETE FROM t WHERE f = 0 LIMIT 1",
    "ALTER TABLE t DROP KEY by_s",
    "RENAME TABLE t TO u",
]


def sees_damage(server):
    original = server.database(SAMPLE)
    assert_same(original, server.database(SAMPLE))
    for damage in DAMAGE:
        assert "t" in differences(original, server.database(f"{SAMPLE}; {damage}")), damage


for kind in ("mariadb", "mysql", "mysql57"):
    case(f"the comparison sees small damage on {kind}", sees_damage, Server(kind, hostile=True))


@test
def a_killed_test_leaves_nothing_behind():
    script = "from lib import *; s = Server(); print(s.pid, s.datadir, flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script], cwd=TOP / "t", text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as victim:
        pid, datadir = victim.stdout.readline().split()
        contains(Path(f"/proc/{pid}/cmdline").read_text(), datadir)
        victim.kill()
        poll(lambda: not Path(datadir).exists(), "the data directory to go")
    equal(Path(f"/proc/{pid}").exists(), False, "the server is there")


main()
