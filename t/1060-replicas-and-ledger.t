#!/usr/bin/env python3
"""The keys of an endpoint that name more than the endpoint: its replicas, and a ready-made ledger."""

from lib import Rowboat, Server, assert_same, bills, contains, equal, main, matches, poll, test

primary, replica = Server("mariadb", "--log-bin"), Server("mariadb")

SHOP = bills.table() + bills.rows(1000)


def watching(rowboat, shop, copy, watched):
    target = {"url": copy.url, "replicas": f"mysql://127.0.0.1:{watched.port}"}
    return rowboat.profile(shop, target, settings={"throttle": {"replica_lag": "30s"}})


@test
def a_replica_that_is_stopped_or_behind_is_waited_for():
    shop, copy, rowboat = primary.database(SHOP), primary.absent(), Rowboat()

    def await_waiting(part):
        poll(lambda: part in (rowboat.status()["waiting"] or ""), rowboat.status)
        equal(rowboat.status()["rows"]["written"], 0)

    primary.sql("RESET MASTER")
    replica.sql(f"CHANGE MASTER TO master_host = '127.0.0.1', master_port = {primary.port},"
                " master_user = 'root', master_delay = 86400")
    primary.sql("SET timestamp = UNIX_TIMESTAMP() - 3600; CREATE DATABASE an_hour_ago")
    rowboat.run("run", watching(rowboat, shop, copy, replica), "--detach")
    await_waiting("replication is stopped")
    replica.sql("START SLAVE")
    await_waiting("replica lag is 1h")
    replica.sql("STOP SLAVE; CHANGE MASTER TO master_delay = 0; START SLAVE")
    rowboat.await_state("done")
    assert_same(shop, copy)


@test
def a_listed_replica_that_is_none_is_said():
    shop, copy, rowboat = primary.database(SHOP), primary.absent(), Rowboat()
    result = rowboat.run("run", watching(rowboat, shop, copy, primary), expect=(1, 2))
    contains(result.lines("error"), str(primary.port), "not a replica")


@test
def a_ready_made_ledger_serves_an_account_that_cannot_create_or_drop():
    shop, copy, rowboat = primary.database(SHOP), primary.database(bills.table()), Rowboat()
    primary.sql("CREATE USER clerk@'%';"
                f" GRANT SELECT, INSERT, UPDATE, DELETE ON {copy.name}.* TO clerk@'%'")
    target = {"url": copy.url_for("clerk")}
    contains(rowboat.run("run", rowboat.profile(shop, target), expect=2).lines("error"), "ledger")
    profile = rowboat.profile(shop, {**target, "ledger": "book"}, settings={"chunk_rows": 100})
    copy.sql(matches(rowboat.run("run", profile, expect=2).lines("error"), "CREATE TABLE .*InnoDB")[0])
    process = rowboat.start("run", profile, stop_at="chunk-committed:3")
    assert process.stopped()
    process.kill()
    assert copy.count("book") >= 3
    rowboat.run("resume")
    assert_same(shop, copy, ["bills"])
    equal((copy.tables(), copy.count("book")), (["bills", "book"], 0))


main()
