#!/usr/bin/env python3
"""What the console does with jobs: resume, pause, cancel, rejects and verification."""

from console import Console
from lib import Rowboat, Server, assert_same, bills, contains, equal, main, test
from lib.faults import Transfer

source, target = Server("mariadb"), Server("mariadb")


@test
def a_killed_job_heads_the_list_and_resumes_with_one_key():
    transfer = Transfer(source, target)
    transfer.stopped_midway().kill()
    rowboat = transfer.rowboat
    rowboat.run("run", rowboat.profile(transfer.source, target.absent(), name="later"))
    console = Console(rowboat).at("jobs", r"› +1 +items +interrupted .*\n +2 +later +done")
    console.press("r").at("job 1", "items: done", "1,000 read, 1,000 written").quit()
    assert_same(transfer.source, transfer.target, definitions=False)


@test
def two_consoles_watch_a_job_that_is_paused_cancelled_and_forgotten():
    shop, rowboat = source.database(bills.table() + bills.rows(5000)), Rowboat()
    settings = {"chunk_rows": 10, "throttle": {"rows_per_second": 20}}
    rowboat.run("run", "--detach", rowboat.profile(shop, target.absent(), settings=settings))
    watcher = Console(rowboat).at("jobs", "running")
    console = Console(rowboat).at("jobs").press("Enter").at("job 1", r"[1-9]\d* rows/s")
    console.press("p").expect(": paused", "bills +stopped")
    watcher.expect(" paused ")
    console.press("r").expect(": running")
    console.press("c").expect("for good").press("Enter").at("job 1", ": running")
    console.press("c").expect("for good").press("y").expect(": cancelled")
    console.press("l").at("log", "ancelled").press("Escape").at("job 1")
    console.press("f").expect("Delete job 1").press("y").at("jobs", "No jobs yet").quit()
    watcher.expect("No jobs yet").quit()


@test
def the_tables_at_work_stay_in_view():
    small = "".join(bills.table(f"t{n}") + bills.rows(1, f"t{n}") for n in range(20))
    shop = source.database(bills.table() + bills.rows(2000) + small + bills.table("z") +
                           bills.rows(1, "z"))
    copy, rowboat = target.database(bills.table() + bills.table("z")), Rowboat()
    console = Console(rowboat, rowboat.profile(shop, copy)).at("tables")
    first, last = bills.gate(copy, 250), bills.gate(copy, 1, "z")
    console.launch().expect(r"› bills +copying", "20 of 22 tables done")
    first.close()
    console.expect(r"› z +copying", "21 of 22 tables done")
    last.close()
    console.expect(": done").quit()


@test
def rejects_are_read_exported_and_retried():
    shop = source.database(bills.table() + bills.rows(100, long_every=25))
    copy, rowboat = target.database(bills.table(note="VARCHAR(255)")), Rowboat()
    rowboat.run("run", rowboat.profile(shop, copy), expect=3)
    console = Console(rowboat).at("jobs", "at limit", "More rows were rejected")
    console.press("R").expect("Error limit").fill("10").press("Enter")
    console.at("job 1", ": done", "96 written, 4 rejected")
    console.press("x").at("rejects", "4 +bills.note needs 312 characters, has 255")
    console.press("Enter").at("bills", "id=25", "› note +.*账账").press("Escape").at("rejects")
    console.press("e").expect("─ Save").press("Enter").expect("Wrote ")
    equal((rowboat.home / "job-1-rejects.csv").read_text().count("账" * 312), 4)
    copy.sql("ALTER TABLE bills MODIFY note VARCHAR(400)")
    console.press("r").expect("No rejected rows are left", "done$").quit()
    assert_same(shop, copy)


@test
def a_difference_is_found_repaired_and_reported():
    shop, copy = source.database(bills.table() + bills.rows(100)), target.absent()
    rowboat = Rowboat()
    rowboat.run("run", rowboat.profile(shop, copy))
    copy.sql("UPDATE bills SET note = 'other' WHERE id = 7")
    console = Console(rowboat).at("jobs").press("v").at("verify", "Not verified yet")
    console.press("v").expect(r"bills +100 +100 +1 changed", "R repair")
    console.press("Enter").at("bills", "changed +id=7: note").press("Escape").at("verify")
    console.press("R").expect("─ Repair").type(f"{copy.name}\r")
    console.expect("equal after repairing 1 row", "v verify now").press("Escape").at("jobs")
    console.press("w").expect("─ Save").press("Enter").expect("Wrote ").quit()
    contains((rowboat.home / "job-1-report.md").read_text(), "bills", "equal")
    assert_same(shop, copy)


main()
