#!/usr/bin/env python3
"""When the state file or the ledger cannot be trusted, rowboat stops rather than guesses."""

import contextlib
import resource
import sqlite3

from lib import Rowboat, Server, case, contains, equal, main, matches, test
from lib.faults import Transfer

server = Server()


def interrupted():
    job = Transfer(server, server)
    job.stopped_midway().kill()
    return job


def ledger(job):
    (name,) = [name for name in job.target.tables() if name.startswith("_rowboat_")]
    return name


def settled_count(job):
    """Once the killed engine's transactions have ended."""
    return job.target.value("SELECT COUNT(*) FROM items LOCK IN SHARE MODE")


@test
def a_missing_ledger_is_not_taken_for_nothing_landed():
    job = interrupted()
    name, landed = ledger(job), settled_count(job)
    job.target.sql(f"RENAME TABLE {name} TO help.mislaid")
    contains(job.rowboat.run("resume", expect=1).lines("error"), name)
    equal((job.target.tables(), job.target.count("items")), (["items"], landed))
    job.target.sql(f"RENAME TABLE help.mislaid TO {name}")
    job.resume_and_check()


@test
def a_ledger_dropped_under_a_running_job_fails_it():
    job = Transfer(server, server, workers=1)
    process = job.stopped_midway()
    name = ledger(job)
    job.target.sql(f"DROP TABLE {name}")
    process.go_on()
    contains(process.wait(1).lines("error"), name)
    equal(job.rowboat.status()["state"], "failed")


@test
def an_emptied_ledger_is_not_taken_for_nothing_landed():
    job = interrupted()
    landed = settled_count(job)
    job.target.sql(f"TRUNCATE {ledger(job)}")
    contains(job.rowboat.run("resume", expect=1).lines("error"), ledger(job))
    equal(job.target.count("items"), landed)


def second_operator(alive):
    job, other = Transfer(server, server, workers=1), Rowboat()
    process = job.stopped_midway()
    if not alive:
        process.kill()
    landed = job.target.count("items")
    profile = other.profile(job.source, job.target,
                            tables=[{"from": "items", "existing_rows": "truncate"}])
    contains(other.run("run", profile, expect=2).lines("error"), "items", str(job.rowboat.state))
    equal(job.target.count("items"), landed)

    elsewhere = other.profile(job.source, job.target, tables=[{"from": "items", "to": "others"}])
    other.run("run", elsewhere)
    job.target.sql("DROP TABLE others")
    process.kill()
    job.resume_and_check()


case("a second operator is pointed to the running job", second_operator, True)
case("a second operator is pointed to the interrupted job", second_operator, False)


@test
def a_live_job_cannot_be_resumed():
    job = Transfer(server, server, workers=1)
    process = job.stopped_midway()
    contains(job.rowboat.run("resume", expect=2).lines("error"), "running")
    process.go_on()
    process.wait()
    job.check()


def disk_fills(boundary):
    job = Transfer(server, server)
    # Python ignores SIGXFSZ, and so then does the engine: its writes just fail, as on a full disk.
    process = job.rowboat.start("run", job.profile(), stop_at=boundary, restore_signals=False)
    assert process.stopped()
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (4096, 4096))
    process.go_on()
    contains(process.wait(1).lines("error"), str(job.rowboat.state))
    job.resume_and_check()


for boundary in ("ledger-created:1", "chunk-cut:4", "chunk-committed:4", "end-durable:1"):
    case(f"the state file's disk fills at {boundary}", disk_fills, boundary)


def execute(path, statement):
    with contextlib.closing(sqlite3.connect(path)) as database:
        return database.execute(statement).fetchall()


def checkpointed(job):
    """The whole state, as the bytes of one file."""
    execute(job.rowboat.state, "PRAGMA wal_checkpoint(TRUNCATE)")
    return job.rowboat.state.read_bytes()


def bad_state_file(spoil, pattern):
    job = interrupted()
    state, good, landed = job.rowboat.state, checkpointed(job), settled_count(job)
    spoil(state, good)
    bad = state.read_bytes()
    for command in (["status"], ["resume"], ["run", job.profile()]):
        error = job.rowboat.run(*command, expect=(1, 2)).lines("error")
        contains(error, str(state))
        matches(error, pattern)
    assert state.read_bytes() == bad, "the file was changed"
    equal(job.target.count("items"), landed)
    state.write_bytes(good)
    job.resume_and_check()


def make_foreign(path, _):
    path.unlink()
    execute(path, "CREATE TABLE recipes (name TEXT)")


case("a state file of noise", bad_state_file,
     lambda path, good: path.write_bytes(good[::-1]), "damaged|not a|not rowboat")
case("a state file that is cut short", bad_state_file,
     lambda path, good: path.write_bytes(good[:6000]), "damaged")
case("a state file whose pages are overwritten", bad_state_file,
     lambda path, good: path.write_bytes(good[:4096].ljust(len(good), b"\xa5")), "damaged")
case("a state file from a newer rowboat", bad_state_file,
     lambda path, _: execute(path, "PRAGMA user_version = 9999"), "newer")
case("another program's database", bad_state_file, make_foreign, "other program")


@test
def a_state_file_restored_from_a_backup_doubles_nothing():
    job = interrupted()
    backup = checkpointed(job)
    process = job.rowboat.start("resume", stop_at="chunk-recorded:4")
    assert process.stopped()
    process.kill()
    checkpointed(job)
    job.rowboat.state.write_bytes(backup)
    landed = settled_count(job)
    contains(job.rowboat.run("resume", expect=1).lines("error"), "state file")
    equal(job.target.count("items"), landed)


main()
