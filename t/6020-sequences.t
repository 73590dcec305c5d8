#!/usr/bin/env python3
"""Numbers that are unique, have no gaps, and stay with their rows."""

import random

from lib import Rowboat, Server, case, contains, equal, main, poll, test
from lib.bills import assert_rows

source, target = Server("mariadb"), Server("mariadb")
ROWS = 1000


class Billing:
    def __init__(self, workers=4, sequence=None, rows=ROWS, **keys):
        self.source = source.database(f"""
            CREATE TABLE bills (id INT PRIMARY KEY, nature TINYINT NOT NULL, note VARCHAR(20));
            INSERT INTO bills SELECT seq, seq % 3, IF(seq % 100 = 0, 'a long note', 'note')
            FROM seq_1_to_{rows}""")
        self.target, self.rowboat = target.absent(), Rowboat()
        self.settings = {"workers": workers, "chunk_rows": 50, "error_limit": 100}
        self.chain = [{"map": {"values": {"0": "AR"}, "default": "BR"}},
                      {"sequence": sequence or {"width": 10}}]
        self.columns = {"bill_no": {"from": "nature", "type": "CHAR(12)", "transform": self.chain}}
        self.keys = keys

    @property
    def profile(self):
        return self.rowboat.profile(self.source, self.target, "billing.yaml", settings=self.settings,
                                    tables=[{"from": "bills", "columns": self.columns, **self.keys}])

    def run(self, *args, **options):
        return self.rowboat.run("run", self.profile, *args, **options)

    def numbers(self):
        return dict(self.target.sql("SELECT id, bill_no FROM bills"))

    def check(self, first=1):
        """Each prefix has just the numbers from `first` on, each on a row of its nature."""
        for prefix, condition in ("AR", "nature = 0"), ("BR", "nature <> 0"):
            got = self.target.column(f"SELECT bill_no FROM bills WHERE {condition} ORDER BY 1")
            assert got, prefix
            equal(got, [f"{prefix}{first + n:010}" for n in range(len(got))], prefix)


@test
def each_prefix_counts_without_a_gap_and_verify_lists_the_column():
    job = Billing(sequence={"width": 10, "start": 500})
    job.run("--verify")
    job.check(first=500)
    assert_rows(job.rowboat.status(), ROWS)
    contains(job.rowboat.run("verify").out, "bill_no (not repeatable)")


@test
def one_worker_numbers_in_the_order_of_the_key():
    job = Billing(workers=1)
    job.run()
    equal(job.numbers()[999], "AR0000000333")


@test
def a_filtered_row_and_a_failed_one_take_no_number():
    job = Billing()
    job.source.sql("UPDATE bills SET note = '' WHERE id IN (5, 6)")
    job.columns["id"] = {"transform": [{"filter": {"drop_if": ">", "value": 900}}]}
    job.columns["note"] = {"transform": [{"substr": {"start": 1, "length": 99}}]}
    job.run()
    job.check()
    assert_rows(job.rowboat.status(), 898, rejected=2, filtered=100)


@test
def numbers_go_on_across_runs_and_a_preview_uses_none():
    job = Billing(where="id <= 400")
    for _ in range(2):
        equal(job.rowboat.run("preview", job.profile, "--json").json[0]["rows"][2]["after"]["bill_no"],
              "AR0000000001")
    job.run()
    job.rowboat.run("forget")
    job.keys = {"where": "id > 400", "existing_rows": "keep"}
    contains(job.rowboat.run("preview", job.profile).out, "AR0000000134")
    job.run()
    job.check()
    equal(job.target.count("bills"), ROWS)


def written_again(mode):
    job = Billing(write=mode)
    job.columns["token"] = {"type": "CHAR(36)", "transform": ["uuid"]}
    job.run()
    before, tokens = job.numbers(), job.target.sql("SELECT id, token FROM bills ORDER BY id")
    job.source.sql("UPDATE bills SET note = 'new'; INSERT INTO bills VALUES (-1, 0, 'new'), (2000, 1, 'new')")
    job.run()
    equal(job.numbers(), {**before, -1: "AR0000000334", 2000: "BR0000000668"})
    equal(job.target.sql(f"SELECT id, token FROM bills WHERE id BETWEEN 1 AND {ROWS} ORDER BY id"), tokens)
    equal(job.target.value("SELECT COUNT(*) FROM bills WHERE note = 'new'"),
          2 if mode == "ignore" else ROWS + 2)


for mode in "upsert", "replace", "ignore":
    case(f"a row keeps its number and its UUID under {mode}", written_again, mode)


def rejects_land_by(*command):
    job = Billing()
    job.columns["note"] = {"type": "VARCHAR(5)"}
    job.run()
    job.rowboat.run("rejects", "--retry")
    assert_rows(job.rowboat.status(), 990, rejected=10)
    job.target.sql("ALTER TABLE bills MODIFY note VARCHAR(20)")
    job.rowboat.run(*command)
    assert_rows(job.rowboat.status(), ROWS)
    job.check()


case("a reject keeps its number through retries", rejects_land_by, "rejects", "--retry")
case("a reject keeps its number through a repair", rejects_land_by, "verify", "--repair")


@test
def a_repair_keeps_the_number_of_a_changed_row_and_issues_a_new_one_to_a_lost_row():
    job = Billing()
    job.run()
    before = job.numbers()
    job.target.sql("UPDATE bills SET note = 'spoilt' WHERE id = 7; DELETE FROM bills WHERE id = 9")
    job.rowboat.run("verify", "--repair")
    equal(job.numbers(), {**before, 9: "AR0000000334"})
    equal(job.target.value("SELECT note FROM bills WHERE id = 7"), "note")


@test
def overflow_fails_the_job_and_a_wider_sequence_needs_a_redo():
    job = Billing(workers=1, sequence={"width": 2})
    contains(job.run(expect=1).lines("error"), "bill_no has overflowed", "above 99")
    equal(job.target.count("bills"), 100)
    job.chain[1] = {"sequence": {"width": 10}}
    assert job.profile
    contains(job.rowboat.run("resume", "--reload", expect=2).err, "--redo bills")
    job.rowboat.run("resume", "--reload", "--redo", "bills")
    equal(len(set(job.numbers().values())), ROWS)


@test
def two_jobs_of_one_name_share_a_named_sequence_at_once():
    job, copies = Billing(sequence={"width": 10, "name": "bills"}), [target.absent() for _ in range(2)]
    tables = [{"from": "bills", "columns": job.columns}]
    job.rowboat.run("run", job.rowboat.profile(source.database(), target.absent()))  # makes the state file
    running = [job.rowboat.start("run", job.rowboat.profile(job.source, copy, name="billing", tables=tables,
                                                            settings=job.settings)) for copy in copies]
    for process in running:
        process.wait()
    equal(len({n for copy in copies for n in copy.column("SELECT bill_no FROM bills")}), 2 * ROWS)


@test
def kills_of_the_engine_and_the_target_leave_no_gap_and_no_double():
    rng, job = random.Random(4), Billing(rows=3000)
    target.set(innodb_flush_log_at_trx_commit=0)
    command, kills = ["run", job.profile], 0
    while True:
        boundary = rng.choice(["chunk-written", "chunk-counted", "chunk-committed", "chunk-recorded"])
        process = job.rowboat.start(*command, stop_at=f"{boundary}:{rng.randint(2, 7)}")
        if not process.stopped():
            break
        kills += 1
        if kills in (3, 6):
            target.kill()
            target.start()
        process.kill()
        poll(lambda: job.rowboat.status()["state"] == "interrupted", "the lock to be free")
        command = ["resume"]
    process.wait()
    assert kills > 6, kills
    job.check()
    assert_rows(job.rowboat.status(), 3000)


main()
