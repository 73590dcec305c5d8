#!/usr/bin/env python3
"""Write modes, existing rows, the operator's statements and the throttle."""

import re
from concurrent.futures import ThreadPoolExecutor

from lib import Rowboat, Server, assert_same, bills, case, contains, equal, main, poll, test

source = Server("mariadb")
targets = {kind: Server(kind) for kind in ("mariadb", "mysql")}
target = targets["mariadb"]

SOURCE = "CREATE TABLE t (id INT PRIMARY KEY, v CHAR(3)); INSERT INTO t VALUES (1, 'new'), (2, 'new')"
TARGET = ("CREATE TABLE t (id INT PRIMARY KEY, v CHAR(3), mine INT DEFAULT 0);"
          "INSERT INTO t VALUES (2, 'old', 7), (3, 'old', 7)")
FIRST, THIRD = (1, "new", 0), (3, "old", 7)


def writes(kind, infile, table, want, **counts):
    targets[kind].set(local_infile=infile)
    shop, copy, rowboat = source.database(SOURCE), targets[kind].database(TARGET), Rowboat()
    profile = rowboat.profile(shop, copy, tables=[{"from": "t", **table}],
                              settings={"error_limit": {"rows": 1}})
    bills.assert_rows(rowboat.run("run", profile, "--json").json, **counts)
    equal(copy.sql("SELECT * FROM t ORDER BY id"), want)


for kind, infile in ("mariadb", 1), ("mariadb", 0), ("mysql", 1), ("mysql", 0):
    for table, want, counts in [
        ({"existing_rows": "keep"}, [FIRST, (2, "old", 7), THIRD], {"written": 1, "rejected": 1}),
        ({"write": "ignore"}, [FIRST, (2, "old", 7), THIRD], {"written": 1, "ignored": 1}),
        ({"write": "replace"}, [FIRST, (2, "new", 0), THIRD], {"written": 2}),
        ({"write": "upsert"}, [FIRST, (2, "new", 7), THIRD], {"written": 2}),
        ({"existing_rows": "truncate"}, [FIRST, (2, "new", 0)], {"written": 2}),
        ({"existing_rows": "recreate"}, [(1, "new"), (2, "new")], {"written": 2}),
    ]:
        case(f"{kind}, local_infile={infile}: {table}", writes, kind, infile, table, want, **counts)


def never_truncates(kind, mode):
    shop = source.database(bills.table() + bills.rows(100, long_every=25))
    copy = targets[kind].database(bills.table(note="VARCHAR(255)") + "INSERT INTO bills (id) VALUES (1)")
    rowboat = Rowboat()
    profile = rowboat.profile(shop, copy, tables=[{"from": "bills", "write": mode}],
                              settings={"error_limit": {"rows": 4}})
    ignored = int(mode == "ignore")
    bills.assert_rows(rowboat.run("run", profile, "--json").json, 96 - ignored, 4, ignored)
    equal((copy.count("bills"), copy.value("SELECT COUNT(*) FROM bills WHERE id % 25 = 0")), (96, 0))


for kind in targets:
    for mode in "ignore", "replace", "upsert":
        case(f"{kind}: {mode} rejects a value that does not fit", never_truncates, kind, mode)


@test
def existing_rows_refuse_holds_for_any_write_mode():
    shop, copy, rowboat = source.database(SOURCE), target.database(TARGET), Rowboat()
    tables = [{"from": "t", "write": "upsert", "existing_rows": "refuse"}]
    rowboat.run("run", rowboat.profile(shop, copy, tables=tables), expect=2)
    equal(copy.column("SELECT v FROM t"), ["old", "old"])


def audited(step):
    return [f"INSERT INTO audit SELECT '{step}', COUNT(*), '@table', @who FROM @table"]


AUDIT = "CREATE TABLE audit (step CHAR(9), n INT, text CHAR(9), who CHAR(9));"


@test
def truncate_before_and_after_run_once_and_in_order_across_a_kill():
    shop = source.database(bills.table() + bills.rows(500))
    copy = target.database(AUDIT + bills.table("`in voices`") + bills.rows(3, "`in voices`"))
    rowboat = Rowboat()
    table = {"from": "bills", "to": "in voices", "existing_rows": "truncate",
             "before": audited("before"), "after": audited("after")}
    profile = rowboat.profile(shop, {"url": copy.url, "session": ["SET @who = 'me'"]},
                              tables=[table], settings={"chunk_rows": 100, "workers": 1})
    process = rowboat.start("run", profile, stop_at="chunk-recorded:2")
    assert process.stopped()
    process.kill()
    rowboat.run("resume")
    equal(copy.sql("SELECT * FROM audit"),
          [("before", 0, "@table", "me"), ("after", 500, "@table", "me")])
    assert_same(shop, copy, {"bills": "in voices"})


def in_doubt(answer, times):
    shop = source.database(bills.table() + bills.rows(5))
    copy, rowboat = target.database(AUDIT + bills.table()), Rowboat()
    slow = "CREATE TABLE IF NOT EXISTS made AS SELECT GET_LOCK(DATABASE(), 100) AS n"
    profile = rowboat.profile(shop, copy, tables=[{"from": "bills", "after": [slow]}])
    with copy.session() as holder:
        holder.sql("SELECT GET_LOCK(DATABASE(), 0)")
        process = rowboat.start("run", profile)
        poll(lambda: target.column("SELECT id FROM information_schema.processlist"
                                   " WHERE state = 'User lock' AND info LIKE 'CREATE%'"))
        process.kill()
    contains(rowboat.run("resume", expect=1).lines("error"), slow, "--in-doubt")
    copy.sql("DROP TABLE IF EXISTS made")
    contains(rowboat.run("resume", "--in-doubt", "maybe", expect=2).err, "skip or rerun")
    rowboat.run("resume", "--in-doubt", answer)
    equal((copy.tables().count("made"), copy.count("bills")), (times, 5))


case("a statement in doubt is skipped when the operator says so", in_doubt, "skip", 0)
case("a statement in doubt is run again when the operator says so", in_doubt, "rerun", 1)


def throttled(throttle):
    """The job's own clock says how many rows it may have read, so a slow machine cannot fail."""
    shop, copy = source.database(bills.table() + bills.rows(100000)), target.absent()
    rowboat = Rowboat()
    profile = rowboat.profile(shop, copy, "slow.yaml", settings={"throttle": throttle})
    rowboat.run("run", profile, "--detach")
    poll(lambda: (status := rowboat.status())["progress"] > 0 and status["seconds"] > 1
         or status["state"] != "running")
    status = rowboat.status()
    equal(status["state"], "running")
    assert status["progress"] * status["expected_rows"] < 2000 * (status["seconds"] + 1), status
    rowboat.run("pause")
    rowboat.profile(shop, copy, "slow.yaml")
    contains(rowboat.run("resume", "--reload").err, "throttle")
    assert_same(shop, copy)


case("throttle by rows, lifted by a reload", throttled, {"rows_per_second": 1000})
case("throttle by bytes, lifted by a reload", throttled, {"bytes_per_second": 20000})


def wait_for_the_lock():
    with source.session() as session:
        session.sql("DO GET_LOCK('busy', 100)")


@test
def a_busy_source_is_waited_for():
    shop, copy = source.database(bills.table() + bills.rows(100)), target.absent()
    rowboat = Rowboat()
    profile = rowboat.profile(shop, copy, objects=[], settings={"throttle": {"threads_running": 6}})
    with ThreadPoolExecutor(8) as pool, source.session() as holder:
        holder.sql("SELECT GET_LOCK('busy', 0)")
        for _ in range(8):
            pool.submit(wait_for_the_lock)
        poll(lambda: int(source.sql("SHOW GLOBAL STATUS LIKE 'Threads_running'")[0][1]) > 8)
        rowboat.run("run", profile, "--detach")
        waiting = poll(lambda: rowboat.status()["waiting"], lambda: rowboat.status())
        assert re.search("threads.running", waiting, re.IGNORECASE), waiting
        contains(rowboat.run("status").out, "waiting: ")
        equal(rowboat.status()["rows"]["written"], 0)
    rowboat.await_state("done")
    assert_same(shop, copy)


main()
