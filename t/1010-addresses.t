#!/usr/bin/env python3
"""Sockets, option files and session statements, and a target that is the source by another way."""

from lib import (Rowboat, Server, assert_same, bills, case, contains, equal, free_port, lacks, main,
                 test)
from lib.proxy import Proxy

SERVERS = {kind: Server(kind) for kind in ("mariadb", "mysql")}
server = SERVERS["mariadb"]

SHOP = bills.table() + "INSERT INTO bills VALUES (1, 2.50, '账'), (2, NULL, NULL);"


def account(name, password):
    server.sql(f"CREATE USER {name}@'%' IDENTIFIED BY '{password}'; GRANT ALL ON *.* TO {name}@'%'")


def by_socket(database):
    return {"url": f"mysql://root@localhost/{database.name}", "socket": str(database.server.socket)}


@test
def sockets_lead_to_both_kinds_of_server():
    shop, copy, rowboat = server.database(SHOP), SERVERS["mysql"].absent(), Rowboat()
    rowboat.run("run", rowboat.profile(by_socket(shop), by_socket(copy)))
    assert_same(shop, copy)


@test
def a_socket_that_is_missing_is_named_and_the_port_is_not_tried():
    shop, rowboat = server.database(SHOP), Rowboat()
    profile = rowboat.profile({"url": shop.url, "socket": "gone.sock"}, server.absent())
    contains(rowboat.run("run", profile, expect=2).lines("error"),
             "source", str(rowboat.home / "gone.sock"), "running")


@test
def another_scheme_is_refused():
    shop, rowboat = server.database(SHOP), Rowboat()
    profile = rowboat.profile(shop, {"url": server.absent().url.replace("mysql:", "postgres:")})
    contains(rowboat.run("run", profile, expect=2).lines("error"), "target", "postgres", "mysql://")


@test
def a_missing_source_database_is_refused():
    shop, copy, rowboat = server.absent(), server.absent(), Rowboat()
    contains(rowboat.run("run", rowboat.profile(shop, copy), expect=2).lines("error"), shop.name)
    assert not shop.exists() and not copy.exists()


def itself(kind):
    shop, rowboat = SERVERS[kind].database(SHOP), Rowboat()
    for address in by_socket(shop), Proxy(shop).endpoint:
        for mode in "truncate", "recreate", "keep":
            tables = [{"from": "bills", "existing_rows": mode}]
            result = rowboat.run("run", rowboat.profile(shop, address, tables=tables), expect=2)
            contains(result.lines("error"), "bills", "itself")
    equal((shop.tables(), shop.count("bills")), (["bills"], 2))
    rowboat.run("run", rowboat.profile(shop, address, tables=[{"from": "bills", "to": "twin"}]))
    equal(shop.count("twin"), 2)


for kind in SERVERS:
    case(f"{kind} is not copied onto itself by another address", itself, kind)


@test
def the_usual_option_files_give_the_address_and_the_login():
    account("usual", "pa#ss word")
    shop, copy, rowboat = server.database(SHOP), server.absent(), Rowboat()
    rowboat.write(".my.cnf", "[mysqld]\nport = 1\n\n!includedir conf.d\n")
    rowboat.write("conf.d/login.cnf", f"\ufeff[Client]\r\nhost = 127.0.0.1\r\nport = {server.port}\r\n"
                                      "user = usual\r\npassword = 'pa#ss word' # rotated\r\n")
    rowboat.run("copy", f"mysql:///{shop.name}", f"mysql:///{copy.name}")
    assert_same(shop, copy)


@test
def a_named_group_beats_rowboats_which_beats_the_clients():
    account("grouped", "right")
    shop, copy, rowboat = server.database(SHOP), SERVERS["mysql"].absent(), Rowboat()
    rowboat.write(".my.cnf", f"""
        [new]
        socket = {copy.server.socket}
        host = localhost
        user = root
        password =
        [rowboat]
        port = {server.port}
        user = grouped
        password = right
        [client]
        host = 127.0.0.1
        port = {free_port()}
        user = nobody
        password = wrong""")
    rowboat.run("run", rowboat.profile({"url": f"mysql:///{shop.name}"},
                                       {"url": f"mysql:///{copy.name}", "option_group": "new"}))
    assert_same(shop, copy)


@test
def the_url_beats_the_option_file_which_replaces_the_usual_ones():
    account("own", "right")
    shop, copy, rowboat = server.database(SHOP), server.absent(), Rowboat()
    rowboat.write(".my.cnf", "[rowboat]\nuser = own\npassword = wrong\n")
    rowboat.write("jobs/own.cnf", f"[client]\nport = {free_port()}\npassword = right\n")
    source = {"url": shop.url_for("own"), "option_file": "own.cnf"}
    rowboat.run("run", rowboat.profile(source, copy, "jobs/p.yaml"))
    assert_same(shop, copy)


def bad_option_file(text, parts, mode=0o600, **keys):
    rowboat = Rowboat()
    if text:
        rowboat.write("own.cnf", text).chmod(mode)
    nowhere = {"url": f"mysql://root@127.0.0.1:{free_port()}/shop"}
    profile = rowboat.profile({**nowhere, "option_file": "own.cnf", **keys}, nowhere)
    result = rowboat.run("run", profile, expect=2)
    contains(result.lines("error"), "source", "own.cnf", *parts)
    lacks(result.err, "hunter2")


for name, text, parts, keys in [
    ("is missing", None, ["No such file"], {}),
    ("has no group", "password = hunter2\n", ["line 1", "[client]"], {}),
    ("lacks the named group", "[client]\n", ["[prod]"], {"option_group": "prod"}),
    ("has an unknown ssl-mode", "[client]\nssl-mode = strict\n", ["line 2", "VERIFY_CA"], {}),
    ("has a colon for =", "[client]\nssl-mode: REQUIRED\n", ["line 2", "NAME = VALUE"], {}),
    ("has a no-break space", "[client]\nssl-mode\xa0= REQUIRED\n", ["line 2", "no-break"], {}),
    ("includes itself", "!include own.cnf\n", ["10 levels"], {}),
    ("anyone may write to", "[client]\n", ["chmod"], {"mode": 0o666}),
]:
    case("refuses an option file that " + name, bad_option_file, text, parts, **keys)


@test
def session_statements_run_on_every_connection_of_both_sides():
    shop = server.database(bills.table() + bills.rows(2000))
    copy = server.database(bills.table() + "CREATE TRIGGER stamp BEFORE INSERT ON bills"
                                           " FOR EACH ROW SET NEW.note = @stamp")
    rowboat = Rowboat()
    rowboat.run("run", rowboat.profile(
        {"url": shop.url, "session": ["SET @half = 750", "SET @most = 2 * @half"]},
        {"url": copy.url, "session": "SET @stamp = 'stamped'"},
        settings={"chunk_rows": 50}, tables=[{"from": "bills", "where": "id <= @most"}]))
    equal(copy.sql("SELECT note, COUNT(*) FROM bills GROUP BY note"), [("stamped", 1500)])


@test
def a_session_statement_can_take_a_role():
    shop, copy, rowboat = server.database(SHOP), server.absent(), Rowboat()
    server.sql(f"CREATE ROLE mover; GRANT ALL ON {shop.name}.* TO mover;"
               f" GRANT ALL ON {copy.name}.* TO mover; CREATE USER actor@'%'; GRANT mover TO actor@'%'")
    ends = [{"url": end.url_for("actor")} for end in (shop, copy)]
    contains(rowboat.run("run", rowboat.profile(*ends), expect=2).lines("error"), "denied")
    rowboat.run("run", rowboat.profile(*({**end, "session": "SET ROLE mover"} for end in ends)))
    assert_same(shop, copy)


@test
def session_statements_cannot_make_a_copy_inexact():
    shop = server.database("CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NULL, note TEXT);"
                           " INSERT INTO t VALUES (1, '2024-03-31 02:30:00', '账\\\\'), (2, NULL, '')")
    copy, rowboat = server.absent(), Rowboat()
    harm = ["SET NAMES latin1", "SET autocommit = 0, sql_select_limit = 1",
            "SET sql_mode = 'NO_BACKSLASH_ESCAPES,EMPTY_STRING_IS_NULL'", "USE mysql", "BEGIN"]
    rowboat.run("run", rowboat.profile(
        {"url": shop.url, "session": ["SET time_zone = '+08:00'", *harm]},
        {"url": copy.url, "session": ["SET time_zone = '-05:00'", *harm]}))
    assert_same(shop, copy)


@test
def a_session_statement_that_fails_or_writes_to_the_source_is_refused():
    shop, copy, rowboat = server.database(SHOP), server.absent(), Rowboat()
    for statement, cause in [("SET nonsense = 1", "nonsense"),
                             (f"DELETE FROM {shop.name}.bills", "READ ONLY")]:
        profile = rowboat.profile({"url": shop.url, "session": ["DO 1", statement]}, copy)
        contains(rowboat.run("run", profile, expect=2).lines("error"),
                 "source", "session statement 2", cause)
    equal((shop.count("bills"), copy.exists()), (2, False))


main()
