#!/usr/bin/env python3
"""Runs each file in profiles/ as its comment says. One with no test here fails."""

import functools
import shutil

from lib import TOP, Rowboat, Server, assert_same, case, equal, main
from lib.bastion import Bastion
from lib.tls import Authority, TlsServer

SHOP = """
    CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(40));
    CREATE TABLE bills (id INT PRIMARY KEY, customer INT, created_at DATETIME);
    CREATE TABLE tmp_import (line TEXT);
    CREATE VIEW names AS SELECT name FROM customers;
    INSERT INTO customers VALUES (1, '张三'), (2, 'Ann');
    INSERT INTO bills VALUES (1, 1, '2023-12-31 23:59:59'), (2, 1, '2024-01-01'),
                             (3, 2, '2024-12-31 23:59:59'), (4, 2, '2025-01-01')"""

authority = functools.cache(lambda: Authority("ours"))


@functools.cache
def servers():
    both = Server("mariadb"), TlsServer("mariadb", authority())
    for server in both:
        server.sql("CREATE USER mover@'%' IDENTIFIED BY 'secret'; GRANT ALL ON *.* TO mover@'%'")
    return both


def whole_database(rowboat, run, shop, target):
    run("--verify")
    copy = target.absent("shop")
    equal(copy.tables(), ["bills", "customers", "names"])
    assert_same(shop, copy, ["bills", "customers"])
    equal(copy.column("SELECT definer FROM information_schema.views WHERE table_schema = 'shop'"),
          ["mover@%"])


def archive_a_year(rowboat, run, shop, target):
    run("--detach", "--var", "YEAR=2024")
    rowboat.await_state("done", "archive-2024")
    equal(target.column("SELECT id FROM archive.bills_2024 ORDER BY id"), [2, 3])


def refresh_staging(rowboat, run, shop, target):
    rowboat.write(".my.cnf", "[client]\nhost = 127.0.0.1\nuser = mover\npassword = secret\n"
                             f"[production]\nport = {shop.server.port}\n"
                             f"[staging]\nport = {target.port}\n")
    staging = target.absent("staging")
    run()
    staging.sql("INSERT INTO customers VALUES (99, 'Tester')")
    shop.sql("UPDATE customers SET name = 'Anne' WHERE id = 2; DELETE FROM bills WHERE id = 1")
    run()
    equal(staging.column("SELECT name FROM customers ORDER BY id"), ["张三", "Anne", "Tester"])
    assert_same(shop, staging, ["bills"])


def through_a_bastion(rowboat, run, shop, target):
    bastion = Bastion()
    bastion.admit(rowboat).write("jobs/mover.password", "secret\n")
    shutil.copy(authority().certificate, rowboat.home / "jobs/ca.pem")
    run("--var", f"BASTION={bastion.address}")
    assert_same(shop, target.absent("shop"), ["bills", "customers", "tmp_import"])


def example(path):
    source, target = servers()
    for server in source, target:
        server.absent("shop").drop()
    rowboat = Rowboat()
    rowboat.env["SHOP_PASSWORD"] = "secret"
    profile = rowboat.write(f"jobs/{path.name}", path.read_bytes())
    run = functools.partial(rowboat.run, "run", profile, "--var", f"SOURCE=127.0.0.1:{source.port}",
                            "--var", f"TARGET=127.0.0.1:{target.port}")
    globals()[path.stem.replace("-", "_")](rowboat, run, source.database(SHOP, "shop"), target)


for path in sorted((TOP / "profiles").iterdir()):
    case(path.name, example, path)

main()
