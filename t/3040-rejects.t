#!/usr/bin/env python3
"""Error limits, rejected rows, and the ways to finish a job without starting over."""

import csv
import io

from lib import (Rowboat, Server, assert_same, bills, case, contains, equal, lacks, literal, main,
                 matches, test)

source, target = Server("mariadb"), Server("mariadb")
CAUSE = "bills.note needs 312 characters, has 255"


class Narrow:
    """1,000 bills, of which every 50th does not fit a target that has no key to catch a double."""

    def __init__(self, **limit):
        self.shop = source.database(bills.table() + bills.rows(1000, long_every=50))
        self.copy = target.database(bills.table(note="VARCHAR(255)", key=""))
        self.rowboat = Rowboat()
        self.run = self.rowboat.run
        self.profile = self.write(limit)

    def write(self, limit, **table):
        settings = {"chunk_rows": 100, "workers": 1, **({"error_limit": limit} if limit else {})}
        return self.rowboat.profile(self.shop, self.copy, "billing.yaml", settings=settings,
                                    tables=[{"from": "bills", **table}])

    def widen(self):
        self.copy.sql("ALTER TABLE bills MODIFY note VARCHAR(400)")

    def assert_rows(self, written, rejected=0):
        bills.assert_rows(self.rowboat.status(), written, rejected)
        equal(self.copy.sql("SELECT COUNT(*), COUNT(DISTINCT id) FROM bills"), [(written, written)])
        if written == 1000:
            assert_same(self.shop, self.copy, definitions=False)


def rejects_within_the_limit(infile):
    target.set(local_infile=infile)
    job = Narrow(rows=20)
    result = job.run("run", job.profile)
    contains(result.lines("warning"), f"20 rows: {CAUSE}")
    contains(result.err, "rowboat rejects 1")
    matches(result.out, r"^bills +1,000 +980 +20 ")
    job.assert_rows(980, 20)
    listing = job.run("rejects")
    equal(listing.out.splitlines()[0], f"20 rows: {CAUSE}")
    matches(listing.out, r"^bills +id=50 .*312")
    contains(listing.err, "rowboat rejects 1 --retry")
    equal([(g["rows"], g["table"], g["column"], g["cause"]) for g in job.run("rejects", "--json").json],
          [(20, "bills", "note", CAUSE)])


case("rejects within the limit are counted by cause, by LOAD DATA", rejects_within_the_limit, 1)
case("rejects within the limit are counted by cause, by INSERT", rejects_within_the_limit, 0)


def limited(limit, code):
    job = Narrow(**limit)
    result = job.run("run", job.profile, expect=code)
    status = job.rowboat.status()
    equal((status["state"], status["at_error_limit"]), ("failed", True) if code else ("done", False))
    job.assert_rows(status["rows"]["written"], status["rows"]["rejected"])
    if code:
        equal(len(result.lines("error").splitlines()), 1, result.err)
        contains(result.lines("error"), "limit")
        contains(result.err, CAUSE, "rowboat rejects 1", "rowboat resume 1 --error-limit N")


for limit, code in [({}, 3), ({"rows": 19}, 3), ({"percent": 2}, 0), ({"percent": 1.9}, 3),
                    ({"rows": 100, "percent": 1}, 3), ({"rows": 10, "percent": 50}, 3)]:
    case(f"20 rejects in 1,000 with error_limit {limit} exit {code}", limited, limit, code)


def counted_across_resumes(limit):
    job = Narrow(**limit)
    process = job.rowboat.start("run", job.profile, stop_at="chunk-committed:5")
    assert process.stopped()
    process.kill()
    job.run("resume", expect=3)
    stopped = job.rowboat.status()["rows"]
    job.run("resume", expect=3)
    equal(job.rowboat.status()["rows"], stopped, "after a resume that mended nothing")
    contains(job.run("resume", "--error-limit", "many", expect=2).lines("error"), "many")
    job.run("resume", "--error-limit", "19", expect=3)
    job.run("resume", "--error-limit", "2%")
    job.assert_rows(980, 20)


case("a limit by rows is counted across resumes", counted_across_resumes, {"rows": 15})
case("a limit by percent is counted across resumes", counted_across_resumes, {"percent": 1.5})


@test
def widening_the_column_finishes_a_job_at_its_limit():
    job = Narrow(rows=15)
    job.run("run", job.profile, expect=3)
    job.widen()
    equal(job.run("run", job.profile, "--resume", "--json").json["id"], 1)
    job.assert_rows(1000)


@test
def retry_lands_each_mended_row_once():
    job = Narrow(rows=20)
    job.shop.sql("UPDATE bills SET note = LEFT(note, 300) WHERE id <= 250")
    job.run("run", job.profile)
    contains(job.run("rejects", "--retry").out, "0 landed, 20 still rejected")
    job.copy.sql("ALTER TABLE bills MODIFY note VARCHAR(300)")
    result = job.run("rejects", "--retry")
    contains(result.out, "Retried 20 rows: 5 landed, 15 still rejected")
    contains(result.lines("warning"), "15 rows: bills.note needs 312 characters, has 300")
    job.widen()
    job.run("rejects", "--retry")
    job.run("rejects", "--retry")
    job.assert_rows(1000)
    contains(job.run("rejects").out, "no rejected rows")


def a_killed_retry(boundary):
    job = Narrow(rows=20)
    job.run("run", job.profile)
    job.widen()
    process = job.rowboat.start("rejects", "--retry", stop_at=f"{boundary}:1")
    equal(process.stopped(), boundary)
    process.kill()
    job.run("rejects", "--retry")
    job.assert_rows(1000)
    equal(job.rowboat.status()["state"], "done")


for boundary in "chunk-written", "chunk-committed", "end-sealed":
    case(f"a retry killed at {boundary} lands each row once", a_killed_retry, boundary)


@test
def a_job_keeps_its_profile_until_a_reload_which_says_what_changed():
    job = Narrow(rows=5)
    job.run("run", job.profile, expect=3)
    job.write({"rows": 20})
    job.run("resume", expect=3)
    contains(job.run("run", job.profile, "--resume", expect=3).lines("warning"),
             "has changed", "rowboat resume 1 --reload")
    contains(job.run("resume", "--reload").err, "error_limit")
    job.assert_rows(980, 20)


@test
def a_reload_that_would_make_written_rows_wrong_asks_for_redo():
    job = Narrow(rows=15)
    job.run("run", job.profile, expect=3)
    before = job.rowboat.status()["rows"]
    job.write({"rows": 15}, where="id % 10 <> 0")
    contains(job.run("resume", "--reload", expect=2).lines("error"), "where", "--redo bills")
    contains(job.run("resume", "--reload", "--redo", "bils", expect=2).lines("error"), "bils")
    job.assert_rows(before["written"], before["rejected"])
    job.run("resume", "--reload", "--redo", "bills")
    job.assert_rows(900)
    equal(job.copy.value("SELECT COUNT(*) FROM bills WHERE id % 10 = 0"), 0)


@test
def redo_copies_only_that_table_again():
    shop = source.database(bills.table() + bills.rows(50) + bills.table("b") + bills.rows(50, "b"))
    copy, rowboat = target.absent(), Rowboat()
    rowboat.run("copy", shop.url, copy.url)
    shop.sql("DELETE FROM bills WHERE id > 40; DELETE FROM b WHERE id > 40")
    bills.assert_rows(rowboat.run("resume", "--redo", "b", "--json").json, 90)
    equal((copy.tables(), copy.count("b"), copy.count("bills")), (["b", "bills"], 40, 50))


@test
def causes_are_told_apart():
    shop = source.database("""
        CREATE TABLE t (id INT PRIMARY KEY, n INT, u INT, s VARCHAR(9));
        INSERT INTO t VALUES (1, 1, 1, 'a'), (2, 999, 2, 'a'), (3, 998, 3, 'a'), (4, 997, 4, 'a'),
            (5, 1, 1, 'a'), (6, 1, 6, NULL), (7, 1, 7, NULL)""")
    copy = target.database("CREATE TABLE t (id INT PRIMARY KEY, n TINYINT, u INT UNIQUE,"
                           " s VARCHAR(9) NOT NULL)")
    rowboat = Rowboat()
    rowboat.run("run", rowboat.profile(shop, copy, settings={"error_limit": {"rows": 6}}))
    groups = rowboat.run("rejects", "--json").json
    equal([group["rows"] for group in groups], [3, 2, 1])
    equal([group["column"] for group in groups[:2]], ["n", "s"])
    equal(copy.column("SELECT id FROM t"), [1])


@test
def csv_gives_back_each_value_and_holds_no_formula():
    texts = [None, "", "\\N", "NULL", "=1+1", " +cmd", "-2", "@a", "\t1", "＝1", "'quoted",
             'a,"b"\r\nc', "账单 🚣", "\x1b[2J"]
    values = ", ".join(f"({-1000 - i}, {literal(text)})" for i, text in enumerate(texts))
    shop = source.database(f"""
        CREATE TABLE a (id INT PRIMARY KEY, `=text` TEXT); INSERT INTO a VALUES {values};
        CREATE TABLE b (id INT PRIMARY KEY, raw BLOB, e ENUM('x', 'y'));
        INSERT INTO b VALUES (1000, X'00ff', 'y')""")
    copy = target.database("CREATE TABLE a (id TINYINT, `=text` TEXT);"
                           "CREATE TABLE b (id TINYINT, raw BLOB, e ENUM('x', 'y'))")
    rowboat = Rowboat()
    rowboat.run("run", rowboat.profile(shop, copy, settings={"error_limit": {"percent": 100}}))
    out = rowboat.run("rejects", "--csv").out
    assert out.endswith("\r\n")
    header, *records = csv.reader(io.StringIO(out, newline=""), strict=True)
    equal(header[:4], ["reject_table", "reject_key", "reject_column", "reject_reason"])
    equal({len(record) for record in records}, {len(header)})
    rows = {int(row["id"]): row for row in (dict(zip(header, record)) for record in records)}
    fields = [rows[-1000 - i]["'=text"] for i in range(len(texts))]
    equal([None if field == "\\N" else field.removeprefix("'") for field in fields], texts)
    equal([field for field in fields if field.lstrip().startswith(tuple("=+-@＝"))], [])
    equal([rows[1000][name].lower() for name in ("reject_table", "reject_column", "raw", "e")],
          ["b", "id", "0x00ff", "y"])
    lacks(rowboat.run("rejects").out, "\x1b")
    contains(rowboat.run("rejects", "--csv", "--json", expect=2).err, "do not go together")


main()
