#!/usr/bin/env python3
"""A retry, a repair, a redo or a reload must not harm what others have done on the target."""

from lib import Rowboat, Server, case, contains, equal, main, test

source, target, other = Server("mariadb"), Server("mariadb"), Server("mariadb")

TEN = "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t SELECT seq FROM seq_1_to_10"
LONG = "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9)); INSERT INTO t VALUES (1, 'too long'), (2, 'too long')"
LENIENT = {"error_limit": {"rows": 9}}


class Job:
    def __init__(self, source_sql, target_sql=None, settings=None, server=target, **table):
        self.source = source.database(source_sql)
        self.target = server.database(target_sql) if target_sql else server.absent()
        self.rowboat, self.settings = Rowboat(), settings or {"workers": 2}
        self.run, self.profile = self.rowboat.run, self.write(**table)

    def write(self, **table):
        return self.rowboat.profile(self.source, self.target, "p.yaml", settings=self.settings,
                                    objects=["triggers"], tables=[{"from": "t", **table}])

    def rows(self):
        return [tuple(row) for row in self.target.sql("SELECT * FROM t ORDER BY 1")]

    def kill_at(self, boundary, *args):
        process = self.rowboat.start(*args, stop_at=f"{boundary}:1")
        equal(process.stopped(), boundary)
        process.kill()


@test
def a_retried_upsert_goes_by_the_key_that_the_copy_used():
    job = Job("CREATE TABLE t (id INT PRIMARY KEY, mail CHAR(1) NOT NULL); INSERT INTO t VALUES (1, 'a')",
              """CREATE TABLE t (row_id INT AUTO_INCREMENT PRIMARY KEY, id INT NOT NULL UNIQUE,
                 mail CHAR(1) NOT NULL UNIQUE); INSERT INTO t VALUES (7, 99, 'a')""", write="upsert")
    job.run("run", job.profile, expect=3)
    job.run("resume", expect=3)
    equal(job.rows(), [(7, 99, "a")])


@test
def rows_that_are_kept_outlive_a_repair_and_a_redo():
    job = Job(TEN, where="id <= 5", existing_rows="keep")
    job.run("run", job.profile)
    job.target.sql("INSERT INTO t VALUES (100); DELETE FROM t WHERE id = 1")
    job.run("verify", "--repair", expect=4)
    contains(job.run("resume", "--redo", "t", expect=2).lines("error"), "existing_rows: truncate")
    equal(job.target.column("SELECT id FROM t ORDER BY 1"), [1, 2, 3, 4, 5, 100])


@test
def a_reload_does_not_move_a_job_to_another_server():
    job = Job(TEN)
    job.run("run", job.profile)
    other.sql(f"CREATE DATABASE {job.target.name}; CREATE TABLE {job.target.name}.t SELECT 50 id")
    moved = {"url": job.target.url.replace(f":{target.port}/", f":{other.port}/")}
    job.rowboat.profile(job.source, moved, "p.yaml", tables=[{"from": "t"}])
    contains(job.run("resume", "--reload", "--redo", "t", expect=2).lines("error"), "cannot move")
    equal(other.column(f"SELECT id FROM {job.target.name}.t"), [50])


@test
def a_repair_does_not_undo_an_after_statement():
    job = Job(LONG, after=["UPDATE @table SET v = '***'"])
    job.run("run", job.profile)
    contains(job.run("verify", "--repair", expect=4).lines("warning"), "not repaired", "--redo")
    equal(job.rows(), [(1, "***"), (2, "***")])


@test
def an_after_statement_that_changes_no_rows_allows_a_repair():
    job = Job(TEN, after=["ANALYZE TABLE @table"])
    job.run("run", job.profile)
    job.target.sql("DELETE FROM t WHERE id = 3")
    job.run("verify", "--repair")
    equal(job.target.count("t"), 10)


@test
def a_table_that_cannot_undo_is_not_emptied_for_a_repair():
    job = Job("CREATE TABLE t (id INT) ENGINE=MyISAM; INSERT INTO t VALUES (1), (2)")
    job.run("run", job.profile)
    job.target.sql("UPDATE t SET id = 3 WHERE id = 2")
    contains(job.run("verify", "--repair", expect=4).lines("warning"), "not repaired", "--redo")
    equal(job.rows(), [(1,), (3,)])


@test
def a_table_that_cannot_undo_is_not_emptied_after_a_killed_retry():
    job = Job(LONG, "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(3)) ENGINE=MyISAM", LENIENT)
    job.run("run", job.profile)
    job.target.sql("INSERT INTO t VALUES (100, 'app'); ALTER TABLE t MODIFY v VARCHAR(9)")
    job.kill_at("chunk-written", "rejects", "--retry")
    contains(job.run("resume", expect=1).lines("error"), "--redo t")
    equal(job.target.count("t"), 3)
    job.run("resume", "--redo", "t", "--verify")


@test
def a_redo_that_was_cut_short_outlives_a_reload():
    job = Job("CREATE TABLE t (id INT); INSERT INTO t VALUES (1), (2)", "CREATE TABLE t (id INT)")
    job.run("run", job.profile)
    job.kill_at("ledger-created", "resume", "--redo", "t")
    job.run("resume", "--reload")
    equal(job.rows(), [(1,), (2,)])


def a_repaired_reject_is_not_retried(key, write):
    job = Job(LONG, f"CREATE TABLE t (id INT {key}, v VARCHAR(3))", LENIENT, write=write)
    job.run("run", job.profile)
    job.source.sql("UPDATE t SET v = 'new' WHERE id = 1")
    job.run("verify", "--repair", expect=4)
    equal(job.rowboat.status()["rows"]["rejected"], 1)
    job.target.sql("ALTER TABLE t MODIFY v VARCHAR(9)")
    job.run("rejects", "--retry")
    equal(job.rows(), [(1, "new"), (2, "too long")])
    equal(job.rowboat.status()["rows"]["written"], 2)


case("a repaired reject is not retried: no key", a_repaired_reject_is_not_retried, "", "insert")
case("a repaired reject is not retried: upsert", a_repaired_reject_is_not_retried, "PRIMARY KEY", "upsert")


@test
def a_repair_by_a_key_that_may_be_null_doubles_nothing():
    job = Job("CREATE TABLE t (n INT, k INT UNIQUE); INSERT INTO t VALUES (1, NULL), (2, NULL), (3, 3)",
              key=["k"])
    job.run("run", job.profile)
    job.target.sql("DELETE FROM t WHERE n = 1")
    job.run("verify", "--repair")
    equal(job.rows(), [(1, None), (2, None), (3, 3)])


@test
def a_missing_row_does_not_overwrite_one_whose_key_only_compares_equal():
    table = "CREATE TABLE t (k CHAR(1) COLLATE utf8mb4_{} PRIMARY KEY, v INT)"
    job = Job(table.format("bin") + "; INSERT INTO t VALUES ('A', 1), ('a', 2)",
              table.format("general_ci"), LENIENT)
    job.run("run", job.profile)
    job.run("verify", "--repair", expect=4)
    equal(job.rows(), [("A", 1)])


@test
def a_trigger_that_was_rewritten_or_dropped_stays_so():
    trigger = "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET @seen = {}"
    job = Job(f"{TEN}; {trigger.format(1)}")
    job.run("run", job.profile)
    job.target.sql(f"DROP TRIGGER g; {trigger.format(222)}; DELETE FROM t WHERE id = 1")
    contains(job.run("verify", "--repair", expect=1).lines("error"), "trigger g", "rewritten")
    contains(str(job.target.sql("SHOW TRIGGERS")), "222")
    job.target.sql("DROP TRIGGER g")
    job.run("resume")
    job.run("verify", "--repair")
    equal((job.target.count("t"), job.target.column("SHOW TRIGGERS")), (10, []))


@test
def a_procedure_that_fails_after_a_commit_is_left_in_doubt():
    job = Job(TEN, """CREATE TABLE calls (n INT); CREATE PROCEDURE p()
                      BEGIN INSERT INTO calls VALUES (1); COMMIT; SIGNAL SQLSTATE '45000'; END""",
              after=["CALL p()"])
    job.run("run", job.profile, expect=1)
    contains(job.run("resume", expect=1).lines("error"), "--in-doubt")
    job.run("resume", "--in-doubt", "skip")
    equal(job.target.count("calls"), 1)


@test
def rows_that_a_restart_took_from_a_memory_table_are_missed():
    job = Job(TEN, "CREATE TABLE t (id INT PRIMARY KEY) ENGINE=MEMORY", {"workers": 1, "chunk_rows": 3},
              server=other)
    process = job.rowboat.start("run", job.profile, stop_at="chunk-recorded:2")
    assert process.stopped()
    other.stop()
    other.start()
    process.go_on()
    contains(process.wait(1).lines("error"), "4 of the 10 rows", "--redo t")
    job.run("resume", "--redo", "t", "--verify")


@test
def a_table_that_was_emptied_during_a_break_is_noticed():
    job = Job(TEN, settings={"workers": 1, "chunk_rows": 3})
    job.kill_at("chunk-recorded", "run", job.profile)
    job.target.sql("TRUNCATE t")
    contains(job.run("resume", expect=1).lines("error"), "is empty", "--redo t")
    job.run("resume", "--redo", "t", "--verify")


@test
def a_table_that_could_not_be_compared_fails_the_verification():
    job = Job(TEN)
    job.run("run", job.profile)
    job.source.sql("DROP TABLE t")
    contains(job.run("verify", expect=1).lines("error"), "t: not checked")


@test
def patience_ends_though_each_round_could_retry_the_same_rejects():
    narrow = "CREATE TABLE {} (id INT PRIMARY KEY, v VARCHAR(3))"
    shop = source.database(f"{LONG}; CREATE TABLE u LIKE t; INSERT INTO u SELECT * FROM t")
    copy, rowboat = target.database(f"{narrow.format('t')}; {narrow.format('u')}"), Rowboat()
    end = {"url": copy.url, "session": ["SET innodb_lock_wait_timeout = 0"]}
    rowboat.run("run", rowboat.profile(shop, end, settings={**LENIENT, "retry_for": "1s"}))
    copy.sql("ALTER TABLE u MODIFY v VARCHAR(9)")
    with copy.session() as holder:
        holder.sql("BEGIN; INSERT INTO u VALUES (1, '')")
        contains(rowboat.run("rejects", "--retry", expect=1).lines("error"), "retry_for")


main()
