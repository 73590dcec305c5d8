#!/usr/bin/env python3
"""Wrong passwords, and servers that are not there, do not answer or go away."""

import socket

from console import SHOP, Console
from lib import Rowboat, Server, assert_same, bills, contains, free_port, lacks, main, test

source, target = Server("mariadb"), Server("mariadb")


def account(name):
    source.sql(f"CREATE USER {name} IDENTIFIED BY 'sesame'; GRANT SELECT ON *.* TO {name}")
    return name


@test
def the_form_says_what_is_wrong_and_keeps_what_was_typed():
    shop, user = source.database(SHOP), account("clerk")
    console = Console(Rowboat()).at("jobs").press("n").at("source")
    console.fill("127.0.0.1", "port", user).press("Enter").expect("Port must be a number")
    console.fill(free_port()).press("Enter").expect("source: cannot connect")
    console.press("BTab").fill(source.port, None, "wrong").expect("Password +•••••$")
    console.press("Enter").expect("denied|password for", "Password *$", f"User +{user}")
    console.fill("sesame", "no_such").press("Enter").at("source", "no database no_such")
    console.press("BTab").fill(shop.name).press("Enter").at("target")
    console.fill(target.absent("pasted").url).press("Enter")
    console.at("tables", f"→ root@127.0.0.1:{target.port}/pasted$")
    lacks(console.quit(), "sesame")


@test
def a_profile_asks_for_its_password_and_the_engine_gets_it():
    shop, copy, rowboat = source.database(SHOP), target.absent(), Rowboat()
    console = Console(rowboat, rowboat.profile({"url": shop.url_for(account("asked"))}, copy))
    console.expect("The source, .*asked@", "needs a password").type("wrong\r")
    console.expect("─ Password", "denied|password for").type("sesame\r").at("tables")
    console.launch().expect(": done").quit()
    assert_same(shop, copy)
    for path in rowboat.home.iterdir():
        assert b"sesame" not in path.read_bytes(), path


@test
def a_bad_profile_is_refused_before_the_screen_is_taken():
    rowboat = Rowboat()
    rowboat.write("bad.yaml", "sorce: x\n")
    contains(Console(rowboat, "bad.yaml").ended(2), "error: ", "bad.yaml: line 1", "sorce")


@test
def escape_stops_the_wait_for_a_silent_server():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        console = Console(Rowboat()).at("jobs").press("n").at("source")
        console.fill("127.0.0.1", silent.getsockname()[1]).press("Enter")
        console.expect("Connecting….*Esc cancels").press("Escape").at("source", "Cancelled")
        console.press("C-c").ended()


@test
def a_server_that_goes_away_loses_none_of_the_work():
    shop, copy, rowboat = source.database(SHOP), target.absent(), Rowboat()
    console = Console(rowboat, rowboat.profile(shop, copy)).at("tables")
    console.press("Space").expect("1 of 2 tables marked")
    source.stop()
    console.press("Enter").expect("─ Error", "source: ").press("Enter").at("tables")
    source.start()
    console.launch().expect(": done").quit()
    assert_same(shop, copy, ["商品评价"])


@test
def a_job_says_that_it_waits_for_its_server():
    shop = source.database(bills.table() + bills.rows(100))
    copy, rowboat = target.database(bills.table()), Rowboat()
    console = Console(rowboat, rowboat.profile(shop, copy)).at("tables")
    bills.gate(copy, 50)
    console.launch().expect("bills +copying")
    target.kill()
    console.expect("Waiting: .*target")
    target.start()
    console.expect(": done", without="Waiting:").quit()
    assert_same(shop, copy)


main()
