#!/usr/bin/env python3
"""Transformed copies: their values, rejects, reloads, previews and verification."""

import hashlib

from lib import Rowboat, Server, case, contains, equal, lacks, main, matches, test
from lib.bills import assert_rows

maria, mysql = Server("mariadb", hostile=True), Server("mysql", hostile=True)

CUSTOMERS = """
    CREATE TABLE customers (id INT PRIMARY KEY, phone VARCHAR(20) UNIQUE, email VARCHAR(64),
                            tail CHAR(4) AS (RIGHT(phone, 4)) STORED);
    INSERT INTO customers (id, phone, email)
    SELECT seq, CONCAT('139-', 5550000 + seq), CONCAT('user', seq, '@shop.test') FROM seq_1_to_300"""
MASK = {"mask": {"key_env": "KEY", "unique": True}}


class Job:
    def __init__(self, sql=CUSTOMERS, source=maria, target=maria, table="customers", **columns):
        self.source, self.target, self.rowboat = source.database(sql), target.absent(), Rowboat()
        self.rowboat.env["KEY"] = "a key for the tests, long enough"
        self.tables = [{"from": table, "columns": {}}]
        self.settings = {"workers": 2, "chunk_rows": 40, "error_limit": 1000}
        self.transform(**columns)

    def transform(self, **chains):
        for name, chain in chains.items():
            self.tables[0]["columns"].setdefault(name, {})["transform"] = chain
        return self.profile

    @property
    def profile(self):
        return self.rowboat.profile(self.source, self.target, "job.yaml", settings=self.settings,
                                    tables=self.tables)

    def run(self, *args, **options):
        return self.rowboat.run("run", self.profile, *args, **options)


def works_on_characters(source, target, path):
    sets = {"latin1": "é€Ÿx", "gbk": "你好世界", "utf16": "a😀b中", "sjis": "表\\ソ能", "koi8r": "жуки"}
    job = Job("CREATE TABLE t (id INT PRIMARY KEY, "
              + "".join(f"{name} VARCHAR(9) CHARACTER SET {name}, " for name in sets)
              + "e ENUM('red', 'green'), f DOUBLE, at TIMESTAMP(3) NULL, b BLOB, whole CHAR(2) CHARACTER SET cp932);"
              " INSERT INTO t (id) VALUES (2); INSERT INTO t VALUES (1, "
              + "".join(f"_utf8mb4 X'{text.encode().hex()}', " for text in sets.values())
              + "'red', 1e30, '2024-07-01 12:00:00.250', X'00FF275C0A', _cp932 X'ED40')",
              source, target, "t", **{name: [{"substr": {"start": 1, "length": 2}}] for name in sets},
              e=[{"map": {"values": {"red": "green"}}}], f=[{"default": 0}],
              at=[{"time_zone": {"from": "UTC", "to": "+08:00"}}])
    job.tables[0]["columns"]["sum"] = {"from": "whole", "type": "CHAR(32)",
                                       "transform": [{"digest": {"algorithm": "md5"}}]}
    target.write_by(path)
    job.run("--verify")
    shown = ", ".join(f"CONVERT({name} USING utf8mb4)" for name in sets)
    equal(job.target.sql(f"SELECT {shown}, e, f = 1e30, CAST(at AS CHAR), HEX(b), HEX(whole), sum FROM t ORDER BY id"),
          [(*(text[1:3] for text in sets.values()), "green", 1, "2024-07-01 20:00:00.250", "00FF275C0A",
            "ED40", hashlib.md5("纊".encode()).hexdigest()),
           (*[None] * 6, 0, *[None] * 4)])


for source, target in (maria, mysql), (mysql, maria):
    for path in target.write_paths:
        case(f"transformers work on characters, from {source.kind} by {path}", works_on_characters,
             source, target, path)


def tidies_and_combines(source, target):
    job = Job("CREATE TABLE t (id INT PRIMARY KEY, code VARCHAR(6), name VARCHAR(12) CHARACTER SET gbk,"
              " price DECIMAL(6,2), seen DATETIME(3), origin VARCHAR(9), label VARCHAR(30));"
              "INSERT INTO t VALUES (1, '好7', ' ann 张 ', 0, '1970-01-01', 'old', 'x'),"
              " (2, NULL, 'BOB', 1.50, '2024-05-06 07:08:09.100', NULL, NULL)",
              source, target, "t", code=[{"pad": {"length": 4, "with": "0"}}],
              name=["trim", {"case": "title"}], price=[{"null_if": 0}], seen=[{"null_if": "1970-01-01"}],
              origin=[{"constant": "new"}], label=[{"template": {"text": "{id}/{code}/{name}", "if_null": "-"}}])
    job.run("--verify")
    equal(job.target.sql("SELECT code, name, CAST(price AS CHAR), CAST(seen AS CHAR), origin, label"
                         " FROM t ORDER BY id"),
          [("00好7", "Ann 张", None, None, "new", "1/好7/ ann 张 "),
           (None, "Bob", "1.50", "2024-05-06 07:08:09.100", "new", "2/-/BOB")])


for source, target in (maria, mysql), (mysql, maria):
    case(f"values are padded, tidied, nulled and combined, from {source.kind}", tidies_and_combines,
         source, target)


@test
def masked_tables_still_join_and_verify_repairs_them():
    job = Job(CUSTOMERS + "; CREATE TABLE calls (n INT PRIMARY KEY, phone CHAR(11) CHARACTER SET latin1);"
              " INSERT INTO calls SELECT id, phone FROM customers", phone=[MASK], id=[MASK])
    job.tables.append({"from": "calls", "columns": {"phone": {"transform": [MASK]}}})
    job.run("--verify")
    equal(job.target.value("SELECT COUNT(*) FROM customers JOIN calls USING (phone)"), 300)
    equal(set(job.target.column("SELECT phone FROM calls")) & set(job.source.column("SELECT phone FROM calls")), set())
    whole = job.target.sql("SELECT * FROM customers ORDER BY id")
    job.target.sql("UPDATE customers SET phone = 'x' WHERE email = 'user5@shop.test';"
                   "DELETE FROM customers WHERE email = 'user6@shop.test';"
                   "INSERT INTO customers (id) VALUES (-1)")
    result = job.rowboat.run("verify", expect=4)
    contains(result.out, "phone", "tail (computed from changed columns)")
    job.rowboat.run("verify", "--repair")
    equal(job.target.sql("SELECT * FROM customers ORDER BY id"), whole)


@test
def filters_count_and_are_verified_and_a_skipped_column_can_decide():
    job = Job(email=[{"filter": {"drop_if": "like", "value": "user1.*"}}])
    job.tables[0]["columns"]["email"]["skip"] = True
    job.run("--verify")
    assert_rows(job.rowboat.status(), 189, filtered=111)
    job.target.sql("INSERT INTO customers (id, phone) VALUES (1, '139-5550001')")
    contains(job.rowboat.run("verify", expect=4).out, "id=1")


@test
def a_script_sets_several_columns_and_drops_and_rejects_rows():
    job = Job()
    job.tables[0]["transform"] = [{"lua": """
        if row.id > 10 then drop() end
        if row.id == 3 then reject("unlucky") end
        row.login, row.host = row.email:match("(.*)@(.*)")"""}]
    job.tables[0]["columns"] = {"login": {"type": "VARCHAR(20)", "transform": [{"case": "upper"}]},
                                "host": {"type": "VARCHAR(20)"}, "email": {"skip": True}}
    job.run()
    assert_rows(job.rowboat.status(), 9, rejected=1, filtered=290)
    equal(job.target.sql("SELECT login, host FROM customers WHERE id = 2"), [("USER2", "shop.test")])
    contains(job.rowboat.run("rejects").out, "unlucky", "id=3")
    result = job.rowboat.run("verify", expect=4)
    equal(job.rowboat.status()["tables"][0]["verification"]["missing"], 1, result)


def failing():
    job = Job(CUSTOMERS + "; ALTER TABLE customers MODIFY email VARCHAR(64) CHARACTER SET latin1;"
              "UPDATE customers SET email = 'é' WHERE id % 100 = 0",
              email=[{"substr": {"start": 4, "length": 3}}])
    job.run()
    assert_rows(job.rowboat.status(), 297, rejected=3)
    return job


def lands_after(*commands):
    job = failing()
    contains(job.rowboat.run("rejects").out, "3 rows: customers.email fails in substr")
    contains(job.rowboat.run("rejects", "--csv").out, '"139-5550100","é"')
    job.source.sql("UPDATE customers SET email = 'changed since' WHERE id = 200")
    job.transform(email=[{"map": {"values": {"é": "userü"}}}, {"substr": {"start": 4, "length": 3}}])
    contains(job.rowboat.run("rejects", "--retry").lines("warning"), "--retry --reload")
    for command in commands:
        job.rowboat.run(*command)
    assert_rows(job.rowboat.status(), 300)
    equal(job.target.column("SELECT email FROM customers WHERE id % 100 = 0"), ["ü"] * 3)


case("a retry takes the row as it was read through the mended chain", lands_after,
     ["rejects", "--retry", "--reload"])
case("so does a retry after a resume has reloaded", lands_after, ["resume", "--reload"], ["rejects", "--retry"])


@test
def a_chain_that_would_have_written_other_rows_needs_a_redo():
    job = failing()
    for chains in ({"email": [{"map": {"values": {"user299@shop.test": "....new"}}},
                              {"substr": {"start": 4, "length": 3}}]},
                   {"email": [{"substr": {"start": 4, "length": 3}}], "phone": [MASK]}):
        job.transform(**chains)
        contains(job.rowboat.run("resume", "--reload", expect=2).err, "`transform` has changed",
                 "--redo customers")
    job.tables[0]["columns"]["email"] = {"to": "mail"}
    assert job.profile
    contains(job.rowboat.run("resume", "--reload", expect=2).err, "`columns` has changed")
    job.rowboat.run("resume", "--reload", "--redo", "customers", "--verify")
    equal(job.target.value("SELECT COUNT(*) FROM customers WHERE mail > '' AND phone NOT LIKE '139-555%'"), 300)


@test
def values_that_were_too_long_land_once_the_chain_shortens_them():
    job = Job(CUSTOMERS + "; UPDATE customers SET email = REPEAT('x', 60) WHERE id % 50 = 0")
    job.tables[0]["columns"] = {"email": {"type": "VARCHAR(20)"}}
    job.settings["error_limit"] = 1
    job.run(expect=3)
    job.transform(email=[{"substr": {"start": 0, "length": 20}}])
    job.rowboat.run("resume", "--reload", "--verify")
    assert_rows(job.rowboat.status(), 300)


@test
def colliding_values_are_rejects_and_nothing_shown_holds_a_masked_value():
    job = Job("CREATE TABLE customers (phone VARCHAR(20) PRIMARY KEY, n INT);"
              "INSERT INTO customers VALUES ('139-5550001', 1), ('139-5550002', 2), ('55', 3)",
              phone=[{"replace": {"start": 4, "length": 7, "with": "****"}}])
    results = [job.run(), job.rowboat.run("verify", "--repair", expect=4)]
    assert_rows(job.rowboat.status(), 1, rejected=2)
    results += [job.rowboat.run(*command.split())
                for command in ("log", "report", "rejects", "status", "report --json")]
    said = "".join(result.out + result.err for result in results)
    contains(said, "139-****", "Duplicate entry")
    lacks(said, "555000", "=55")
    contains(job.rowboat.run("rejects", "--csv").out, "139-5550002")


@test
def another_key_is_noticed_and_no_key_is_stored():
    job = Job(phone=[MASK])
    process = job.rowboat.start("run", job.profile, stop_at="chunk-recorded:2")
    process.stopped()
    process.kill()
    contains(job.rowboat.run("resume", env={"KEY": "another key, just as long as that"}, expect=1).err,
             "$KEY is not the key with which the copy began")
    contains(job.rowboat.run("resume", env={"KEY": None}, expect=1).err, "KEY")
    job.rowboat.run("resume", "--detach")
    job.rowboat.await_state("done")
    job.rowboat.run("verify")
    contains(job.rowboat.run("verify", env={"KEY": None}, expect=1).err, "KEY")
    for path in job.rowboat.home.glob("state.db*"):
        assert job.rowboat.env["KEY"].encode() not in path.read_bytes(), path


@test
def a_preview_shows_rows_before_and_after_and_needs_no_target():
    job = Job(CUSTOMERS + "; UPDATE customers SET email = CONCAT(CHAR(27), '[2J') WHERE id = 1",
              phone=[{"replace": {"start": 4, "length": 3, "with": "***"}}],
              id=[{"filter": {"drop_if": "=", "value": 2}}],
              email=[{"substr": {"start": 5, "length": 5}}])
    job.tables[0]["columns"]["phone"]["to"] = "tel"
    profile = job.rowboat.profile(job.source, {"url": "mysql:///nowhere"}, tables=job.tables)
    shown = job.rowboat.run("preview", profile, "--rows", "3").out
    matches(shown, r"^phone -> tel +139-5550003 +139-\*\*\*0003$")
    contains(shown, "row 1: rejected, as email fails in substr", "row 2: filtered out", "\\x1b[2J")
    lacks(shown, "row 4", "\x1b")
    rows = job.rowboat.run("preview", profile, "--json", "--table", "customers").json[0]["rows"]
    equal((len(rows), rows[1]["after"], rows[1]["filtered"]), (5, None, True))
    equal(rows[2]["after"], {"id": "3", "tel": "139-***0003", "email": "@shop"})
    assert not job.rowboat.state.exists()
    contains(job.rowboat.run("preview", profile, "--table", "nothing", expect=2).err, "nothing")


main()
