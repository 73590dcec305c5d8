#!/usr/bin/env python3
"""Shaped rows that have to be found again: by an upsert, a verify or a repair."""

from lib import Rowboat, Server, case, contains, equal, lacks, main, matches, test

maria, mysql = Server("mariadb"), Server("mysql")

NUMBER = {"type": "BIGINT", "transform": ["sequence"]}
NO_DIGITS = {"transform": [{"regex": {"pattern": r"\d", "with": ""}}]}
ALIKE = "(e VARCHAR(20) PRIMARY KEY, v INT); INSERT INTO t VALUES ('ab1', 1), ('ab2', 2), ('cd', 3)"


class Job:
    """Of one table, t, whose definition and rows are given."""

    def __init__(self, table, columns, target=maria, **keys):
        self.source, self.target = maria.database("CREATE TABLE t " + table), target.absent()
        self.rowboat = Rowboat()
        self.rowboat.env["KEY"] = "a key for the tests, long enough"
        self.profile = self.rowboat.profile(self.source, self.target, settings={"error_limit": 100},
                                            tables=[{"from": "t", "columns": columns, **keys}])

    def run(self, *flags, **options):
        return self.rowboat.run("run", self.profile, *flags, **options)

    def rows(self, columns="*"):
        return self.target.sql(f"SELECT {columns} FROM t ORDER BY 1")

    def rejected(self):
        return self.rowboat.status()["rows"]["rejected"]


def merged_keys_are_rejects(mode, table, column):
    job = Job(table, {"e": column}, write=mode)
    job.run()
    equal((job.rows("v"), job.rejected()), ([(1,), (3,)], 1))


for mode in "upsert", "replace":
    case(f"keys that a regex merges are rejects under {mode}", merged_keys_are_rejects, mode, ALIKE, NO_DIGITS)
case("keys that a collation merges are rejects", merged_keys_are_rejects, "upsert",
     "(e VARCHAR(9) COLLATE utf8mb4_bin PRIMARY KEY, v INT); INSERT INTO t VALUES ('A', 1), ('a', 2), ('b', 3)",
     {"type": "VARCHAR(9) COLLATE utf8mb4_general_ci"})


@test
def the_plan_refuses_an_upsert_that_merges_keys_and_warns_of_one_that_may():
    table = "(id INT PRIMARY KEY, e VARCHAR(20) UNIQUE)"
    job = Job(table, {"e": {"transform": [{"substr": {"length": 2}}]}}, write="upsert", key=["e"])
    contains(job.run(expect=2).lines("error"), "column e", "would then lose rows")
    job = Job(table, {"id": {"transform": [{"lua": "value + 1000"}]}}, write="upsert")
    contains(job.run().lines("warning"), "column id make two values equal", "--verify")


@test
def a_repair_keeps_the_row_that_landed_under_a_merged_key():
    job = Job(ALIKE, {"e": NO_DIGITS, "n": NUMBER})
    job.run()
    before = job.rows()
    job.rowboat.run("verify", "--repair", expect=4)
    equal((job.rows(), job.rejected()), (before, 1))


@test
def a_repair_deletes_nothing_under_a_transformed_key_that_is_not_unique():
    job = Job("(id INT PRIMARY KEY, e VARCHAR(9)); INSERT INTO t VALUES (1, 'a1'), (2, 'a2'), (3, 'a3')",
              {"e": NO_DIGITS}, key=["e"])
    job.run()
    job.target.sql("DELETE FROM t WHERE id = 1")
    contains(job.rowboat.run("verify", "--repair", expect=4).lines("warning"), "not repaired")
    equal(job.rows("id"), [(2,), (3,)])


@test
def rejects_whose_keys_start_alike_keep_their_own_numbers():
    job = Job("(u VARCHAR(200) PRIMARY KEY, v VARCHAR(20));"
              "INSERT INTO t SELECT CONCAT(REPEAT('x', 70), seq), 'too long' FROM seq_1_to_3",
              {"v": {"type": "VARCHAR(3)"}, "n": NUMBER})
    job.run()
    job.source.sql("UPDATE t SET v = 'ok' WHERE u NOT LIKE '%2'")
    job.rowboat.run("verify", "--repair", expect=4)
    equal((job.rows("RIGHT(u, 1), n"), job.rejected()), ([("1", 1), ("3", 3)], 1))


@test
def a_repair_keeps_a_reject_that_has_not_landed():
    job = Job("(a VARCHAR(9) CHARSET latin1, v VARCHAR(9)); INSERT INTO t VALUES ('é', 'too long'), ('b', 'x')",
              {"a": {"type": "VARCHAR(9) CHARACTER SET utf8mb4"}, "v": {"type": "VARCHAR(3)"}})
    job.run()
    job.target.sql("DELETE FROM t")
    contains(job.rowboat.run("verify", "--repair", expect=4).out, "a=é")
    equal((job.rows(), job.rejected()), ([("b", "x")], 1))


@test
def an_upsert_finds_numbers_as_the_target_compares_keys():
    job = Job("(e VARCHAR(20) UNIQUE, v INT); INSERT INTO t SELECT CONCAT('ann', seq), seq FROM seq_1_to_40;"
              "INSERT INTO t VALUES (NULL, 41)", {"n": NUMBER}, write="upsert", key=["e"])
    job.run()
    before = job.rows("v, n")
    job.source.sql("UPDATE t SET e = UPPER(e) WHERE v % 7 = 0; DELETE FROM t WHERE e IS NULL;"
                   "INSERT INTO t VALUES (NULL, 42), ('new', 43)")
    job.run()
    equal(job.rows("v, n")[:41], before)
    equal(job.rows("COUNT(DISTINCT n)"), [(43,)])


def an_unfit_key_is_a_reject(target, type, good, bad):
    job = Job(f"(e VARCHAR(19) PRIMARY KEY); INSERT INTO t VALUES ('{good}')",
              {"e": {"type": type}, "n": NUMBER}, target, write="upsert")
    job.run()
    job.source.sql(f"INSERT INTO t VALUES ('{bad}')")
    job.run()
    equal((job.rows("n"), job.rejected()), ([(1,)], 1))


for server in maria, mysql:
    for type, good, bad in ("VARCHAR(9) CHARACTER SET latin1", "ab", "张三"), ("DATE", "2020-01-01", "x"):
        case(f"a key that {server.kind}'s {type} cannot hold is a reject", an_unfit_key_is_a_reject,
             server, type, good, bad)


@test
def the_plan_warns_when_rows_would_be_numbered_anew():
    job = Job("(v INT)", {"n": NUMBER}, write="replace")
    contains(job.run().lines("warning"), "new numbers", "`key`")
    lacks(Job("(v INT PRIMARY KEY)", {"n": NUMBER}, write="replace").run().err, "warning")


@test
def an_upsert_updates_what_a_script_gives_by_chance():
    noisy = {"transform": [{"lua": {"code": "value + math.random(9)", "repeatable": False}}]}
    job = Job("(id INT PRIMARY KEY, pay INT); INSERT INTO t VALUES (1, 1000)", {"pay": noisy}, write="upsert")
    job.run()
    job.source.sql("UPDATE t SET pay = 90000")
    job.run()
    equal(job.rows("pay DIV 10"), [(9000,)])


@test
def rows_that_chance_drops_are_no_differences():
    job = Job("(id INT PRIMARY KEY); INSERT INTO t SELECT seq FROM seq_1_to_60",
              {"r": {"type": "CHAR(1)",
                     "transform": [{"random_digits": 1}, {"filter": {"drop_if": ">", "value": "4"}}]}})
    contains(job.run("--verify").out, "chance may have dropped them")


@test
def a_row_that_fails_differs_even_from_a_null():
    job = Job("(id INT PRIMARY KEY, v VARCHAR(9)); INSERT INTO t VALUES (1, NULL)",
              {"v": {"transform": [{"substr": {"start": 3}}]}}, write="upsert")
    job.run()
    job.source.sql("UPDATE t SET v = 'a'")
    matches(job.run("--verify", expect=4).out, r"changed id=1.*a transformer fails")


def floats_and_zerofill(target):
    job = Job("(id INT PRIMARY KEY, f FLOAT, g FLOAT, z INT(5) ZEROFILL); INSERT INTO t VALUES"
              " (1, 0.1, 1, 1), (2, 9.99, 9.99, 12), (3, NULL, 3.4e38, 7), (4, 16777216, 1e-30, 7)",
              {"f": {"transform": [{"filter": {"drop_if": "=", "value": 0.1}}, {"default": 0.1}]},
               "g": {"transform": [{"lua": "value / 3"}]},
               "z": {"transform": [{"mask": {"key_env": "KEY"}}]}}, target)
    job.run("--verify")
    equal((job.rows("id, f = CAST(ELT(id - 1, 9.99, 0.1, 16777216) AS FLOAT), LENGTH(z + 0)"), job.rejected()),
          ([(2, 1, 2), (3, 1, 1), (4, 1, 1)], 0))


for server in maria, mysql:
    case(f"transformers take FLOAT and ZEROFILL as people read them, into {server.kind}", floats_and_zerofill, server)

main()
