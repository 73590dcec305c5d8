#!/usr/bin/env python3
"""With `snapshot: true` every worker reads the same moment, however busy the source is."""

import contextlib
import random
import threading

from lib import NUMBERS, Rowboat, Server, case, equal, main, matches, poll, test

BANK = f"""
    {NUMBERS};
    CREATE TABLE accounts (id INT PRIMARY KEY, balance INT NOT NULL);
    INSERT INTO accounts SELECT n, 0 FROM help.numbers;
    CREATE TABLE entries (id INT AUTO_INCREMENT PRIMARY KEY, account INT NOT NULL, amount INT NOT NULL)
"""
# At any one moment, and only then, each balance is the sum of its entries.
UNBALANCED = """
    SELECT COUNT(*) FROM accounts LEFT JOIN (SELECT account, SUM(amount) total FROM entries GROUP BY 1) e
    ON account = id WHERE balance <> COALESCE(total, 0)
"""
SETTINGS = {"workers": 4, "chunk_rows": 50, "snapshot": True}

mariadb, target = Server("mariadb"), Server("mariadb")


@contextlib.contextmanager
def trading(bank):
    """Books entries without pause. Yields a function that waits for a hundred more."""
    done = threading.Event()

    def trade():
        rng = random.Random(1)
        with bank.session() as session:
            for _ in range(200_000):
                account = rng.randrange(1000)
                session.sql(f"BEGIN; UPDATE accounts SET balance = balance + 1 WHERE id = {account};"
                            f" INSERT INTO entries (account, amount) VALUES ({account}, 1); COMMIT")
                if done.is_set():
                    return

    def more():
        goal = bank.count("entries") + 100
        poll(lambda: bank.count("entries") >= goal, "the source to be written to")

    thread = threading.Thread(target=trade)
    thread.start()
    try:
        more()
        yield more
    finally:
        done.set()
        thread.join()


def copy_while_trading(source, privileges, settings):
    bank, copy, rowboat = source.database(BANK), target.absent(), Rowboat()
    user = f"u{bank.name}"
    source.sql(f"CREATE USER {user}; GRANT {privileges.format(bank.name)} TO {user}")
    profile = rowboat.profile({"url": bank.url_for(user)}, copy, settings=settings, objects=[])
    with trading(bank) as more:
        process = rowboat.start("run", profile, stop_at="chunk-committed:2")
        assert process.stopped(), process.wait(None)
        more()  # which also shows that no lock is kept
        process.go_on()
        process.wait()
    equal(copy.count("accounts"), 1000)
    assert 100 <= copy.count("entries")
    return copy.value(UNBALANCED)


def is_consistent(source, privileges):
    equal(copy_while_trading(source, privileges, SETTINGS), 0, "unbalanced accounts")


for server in (mariadb, Server("mysql"), Server("mysql57")):
    for who, privileges in (("every privilege", "ALL ON *.*"),
                            ("SELECT and LOCK TABLES", "SELECT, LOCK TABLES ON {}.*")):
        case(f"one moment of {server.kind}, with {who}", is_consistent, server, privileges)


@test
def without_a_snapshot_the_same_writes_do_show():
    settings = {**SETTINGS, "workers": 1, "snapshot": False}
    assert copy_while_trading(mariadb, "ALL ON *.*", settings) > 0


def stopped_midway():
    bank, copy, rowboat = mariadb.database(BANK), target.absent(), Rowboat()
    process = rowboat.start("run", rowboat.profile(bank, copy, settings=SETTINGS),
                            stop_at="chunk-committed:2")
    assert process.stopped()
    return rowboat, process, copy


def assert_lost(rowboat, result, copy):
    matches(result.lines("warning"), "snapshot.*lost|lost.*snapshot")
    equal(rowboat.status()["snapshot"], "lost")
    equal(copy.count("accounts"), 1000)


@test
def a_resume_says_that_the_snapshot_is_lost():
    rowboat, process, copy = stopped_midway()
    process.kill()
    assert_lost(rowboat, rowboat.run("resume"), copy)


@test
def a_restart_of_the_source_is_said_to_lose_the_snapshot():
    rowboat, process, copy = stopped_midway()
    mariadb.kill()
    mariadb.start()
    process.go_on()
    assert_lost(rowboat, process.wait(), copy)


main()
