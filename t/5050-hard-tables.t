#!/usr/bin/env python3
"""Tables that change shape during the copy, that cannot roll back, or that hold a huge row."""

from lib import Rowboat, Server, assert_same, case, contains, equal, main, test
from lib.faults import KEYLESS, Transfer

PACKET = "--max-allowed-packet=256M"
mariadb, other, mysql = Server("mariadb", PACKET), Server("mariadb", PACKET), Server("mysql", PACKET)


def altered(change, killed):
    job = Transfer(mariadb, other, "", workers=1)
    process = job.stopped_midway()
    if killed:
        process.kill()
        job.source.sql(change)
        result = job.rowboat.run("resume", expect=(1, 2))
    else:
        job.source.sql(change)
        process.go_on()
        result = process.wait(1)
    contains(result.lines("error"), "items", "--redo")
    job.resume_and_check("--redo", "items")


for change in ("ADD extra INT DEFAULT 7", "DROP v", "MODIFY v VARCHAR(40) CHARACTER SET utf16"):
    case(f"the source is altered mid-copy: {change}", altered, f"ALTER TABLE items {change}", False)
case("the source is altered before a resume", altered, "ALTER TABLE items ADD extra INT DEFAULT 7", True)


@test
def the_source_table_goes_away_and_comes_back():
    job = Transfer(mariadb, other, workers=1)
    process = job.stopped_midway()
    job.source.sql("RENAME TABLE items TO away")
    process.go_on()
    contains(process.wait(1).lines("error"), "items")
    job.source.sql("RENAME TABLE away TO items")
    job.resume_and_check()


@test
def rows_added_to_the_source_are_no_change_of_shape():
    job = Transfer(mariadb, other, workers=1)
    job.source.sql("SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO'; ALTER TABLE items MODIFY id INT AUTO_INCREMENT")
    job.stopped_midway().kill()
    job.source.sql("INSERT INTO items (v) VALUES ('new')")
    job.resume_and_check()


def myisam(target, boundary, victim):
    job = Transfer(mariadb, target, f"{KEYLESS} ENGINE=MyISAM")
    process = job.rowboat.start("run", job.profile(), stop_at=boundary)
    assert process.stopped()
    if victim == "engine":
        process.kill()
        process = job.rowboat.start("resume")
    else:
        server = target if victim == "target" else mariadb
        server.kill()
        server.start()
        process.go_on()
    process.wait()
    job.check()


for boundary in ("chunk-written:1", "chunk-committed:1", "table-done:1"):
    for victim in ("engine", "source", "target"):
        case(f"into MyISAM, the {victim} is killed at {boundary}", myisam, other, boundary, victim)
case("into MySQL's MyISAM, the engine is killed", myisam, mysql, "chunk-written:1", "engine")


@test
def a_myisam_target_with_rows_is_refused():
    job = Transfer(mariadb, other, f"{KEYLESS} ENGINE=MyISAM; INSERT INTO items VALUES (-1, 'mine')")
    profile = job.profile(tables=[{"from": "items", "existing_rows": "keep"}])
    contains(job.rowboat.run("run", profile, expect=2).lines("error"), "items", "MyISAM")
    equal(job.target.sql("SELECT * FROM items"), [(-1, "mine")])


def with_a_row_of(megabytes):
    return mariadb.database(f"""
        CREATE TABLE files (id INT PRIMARY KEY, body LONGBLOB);
        INSERT INTO files VALUES (1, 'before'), (3, 'after'),
            (777, REPEAT(CONCAT(X'005C270A', UNHEX(SHA2('x', 224))), {megabytes << 15}))
    """)


def huge_row(target, local_infile):
    target.set(local_infile=local_infile)
    source, copy, rowboat = with_a_row_of(100), target.absent(), Rowboat()
    rowboat.run("run", rowboat.profile(source, copy))
    digest = "SELECT id, LENGTH(body), MD5(body) FROM files ORDER BY id"
    equal(copy.sql(digest), source.sql(digest))
    source.drop()
    copy.drop()


case("a row of 100 MB, by LOAD DATA", huge_row, other, 1)
case("a row of 100 MB, by INSERT", huge_row, mysql, 0)


@test
def a_row_beyond_the_packet_limit_is_named_and_lands_once_the_limit_is_raised():
    other.set(local_infile=0, max_allowed_packet=1 << 20)
    source, copy, rowboat = with_a_row_of(3), other.absent(), Rowboat()
    result = rowboat.run("run", rowboat.profile(source, copy), expect=3)
    contains(result.err + rowboat.run("rejects").out, "files", "777", "max_allowed_packet")
    other.set(max_allowed_packet=16 << 20)
    rowboat.run("resume")
    assert_same(source, copy)


main()
