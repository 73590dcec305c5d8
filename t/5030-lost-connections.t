#!/usr/bin/env python3
"""Lost connections, deadlocks and absent servers are waited out, and never count as bad rows."""

import contextlib
import signal
import threading

from lib import Server, case, contains, equal, main, poll, test
from lib.faults import ITEMS, Transfer
from lib.proxy import Proxy

source, target, mysql = Server(), Server(), Server("mysql")
OTHERS = "SELECT id FROM information_schema.processlist WHERE user = 'root' AND id <> CONNECTION_ID()"


def killed_by_an_administrator(side, what):
    job = Transfer(source, target)
    process = job.stopped_midway()
    side.interrupt(OTHERS, what)
    process.go_on()
    process.wait()
    job.check()


case("the source's connections are killed", killed_by_an_administrator, source, "CONNECTION")
case("the target's connections are killed", killed_by_an_administrator, target, "CONNECTION")


def once():
    """A function that is true only the first time, from whichever thread."""
    lock = threading.Lock()
    return lambda: lock.acquire(blocking=False)


@test
def a_result_that_breaks_off_is_not_the_end_of_the_chunk():
    job, first = Transfer(source, target), once()

    def down(link, data):
        if data.count(b"item-") < 20 or not first():
            return data
        link.client.sendall(data[: data.rindex(b"item-", 0, len(data) // 2)])
        link.cut()
        return b""

    job.rowboat.run("run", job.profile(source=Proxy(job.source, down=down).endpoint))
    assert not first(), "no result was cut"
    job.check()


def holding_a_commit(job, server_infile):
    """Runs the job through a relay that drops the client at a chunk's COMMIT, and keeps the COMMIT."""
    job.target.server.set(local_infile=server_infile)
    first, wrote, held = once(), set(), []

    def up(link, data):
        if b"item-" in data:
            wrote.add(link)
        if link not in wrote or not data.endswith(b"\x03COMMIT") or not first():
            return data
        link.held = True
        held.append((link, data))
        return b""

    process = job.rowboat.start("run", job.profile(target=Proxy(job.target, up=up).endpoint))
    return (process, *poll(lambda: held, lambda: f"a COMMIT:\n{process.err}")[0])


def deliver(link, commit):
    with contextlib.suppress(OSError):  # rowboat may have ended that session
        link.server.sendall(commit)
    link.held = False
    link.cut()


def commit_is_not_acknowledged(local_infile):
    job = Transfer(source, target, workers=1)
    process, link, commit = holding_a_commit(job, local_infile)
    link.client.shutdown(1)
    deliver(link, commit)
    process.wait()
    job.check()


def commit_arrives_after_the_resume_began(local_infile):
    job = Transfer(source, target, workers=1)
    process, link, commit = holding_a_commit(job, local_infile)
    process.kill()
    resume = job.rowboat.start("resume")
    poll(lambda: not resume.running() or target.sql(f"{OTHERS} AND state = 'User lock'"),
         lambda: f"the resume to wait for the old session:\n{resume.err}")
    deliver(link, commit)
    resume.wait()
    job.check()


for path, infile in (("LOAD DATA", 1), ("INSERT", 0)):
    case(f"a commit is not acknowledged, by {path}", commit_is_not_acknowledged, infile)
    case(f"a killed engine's commit arrives late, by {path}", commit_arrives_after_the_resume_began,
         infile)


def lock_waits(server):
    return int(server.sql("SHOW GLOBAL STATUS LIKE 'Innodb_row_lock_waits'")[0][1])


@contextlib.contextmanager
def blocked(server, local_infile, **endpoint):
    """A job that waits for row 50, and the session that holds it in a heavier transaction."""
    server.set(local_infile=local_infile)
    job = Transfer(source, server, f"{ITEMS}; TRUNCATE items; CREATE TABLE help.ballast (n INT)",
                   workers=1)
    with job.target.session() as rival:
        process = job.rowboat.start("run", job.profile(target={"url": job.target.url, **endpoint}),
                                    stop_at="chunk-cut:1")
        process.stopped()
        rival.sql("BEGIN; INSERT INTO help.ballast SELECT n FROM help.numbers;"
                  " INSERT INTO items VALUES (50, 'rival')")
        waits = lock_waits(server)
        process.go_on()
        poll(lambda: lock_waits(server) > waits, lambda: f"a lock wait:\n{process.err}")
        yield rival
        rival.sql("ROLLBACK; DROP TABLE help.ballast")
    process.wait()
    job.check()


def deadlock(server, local_infile):
    with blocked(server, local_infile) as rival:
        # This returns only once the engine's transaction, which holds row 10, is rolled back.
        rival.sql("INSERT INTO items VALUES (10, 'rival')")


for server in (target, mysql):
    for path, infile in (("LOAD DATA", 1), ("INSERT", 0)):
        case(f"a deadlock on {server.kind}, by {path}", deadlock, server, infile)


@test
def a_lock_wait_times_out():
    with blocked(target, 0, session=["SET innodb_lock_wait_timeout = 1"]):
        waits = lock_waits(target)
        poll(lambda: lock_waits(target) > waits, "another attempt")


@test
def a_statement_is_killed():
    with blocked(target, 1) as rival:
        (writer,) = rival.column(f"{OTHERS} AND info LIKE '%items%'")
        rival.sql(f"KILL QUERY {writer}")


def stays_away(side, name):
    job = Transfer(source, target, retry_for="1s")
    process = job.stopped_midway()
    side.kill()
    process.go_on()
    try:
        contains(process.wait(1).lines("error"), name)
        equal(job.rowboat.status()["state"], "failed")
    finally:
        side.start()
    job.resume_and_check()


case("the source stays away for longer than retry_for", stays_away, source, "source")
case("the target stays away for longer than retry_for", stays_away, target, "target")


@test
def a_job_that_waits_for_its_target_can_be_paused():
    job = Transfer(source, target)
    process = job.stopped_midway()
    target.kill()
    process.go_on()
    try:
        poll(lambda: job.rowboat.status().get("waiting"), "the status to say that it waits")
        process.signal(signal.SIGTERM)
        process.wait(5)
    finally:
        target.start()
    job.resume_and_check()


@test
def the_target_is_shut_down_and_started_again():
    job = Transfer(source, target)
    process = job.stopped_midway()
    target.stop()
    process.go_on()
    target.start()
    process.wait()
    job.check()


main()
