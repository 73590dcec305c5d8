#!/usr/bin/env python3
"""A database arrives whole, and a table under another name keeps working constraints."""

from lib import NUMBERS, Rowboat, Server, SqlError, assert_same, case, equal, main

SHOP = f"""
    {NUMBERS};
    CREATE TABLE customers (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(40) NOT NULL,
        sponsor INT, credit INT NOT NULL, UNIQUE KEY by_name (name), KEY by_credit (credit),
        CONSTRAINT sponsored FOREIGN KEY (sponsor) REFERENCES customers (id),
        CONSTRAINT solvent CHECK (credit >= 0));
    CREATE TABLE orders (id BIGINT PRIMARY KEY, customer INT NOT NULL, total DECIMAL(9,2),
        KEY by_total (total), CONSTRAINT placed_by FOREIGN KEY (customer) REFERENCES customers (id));
    INSERT INTO customers SELECT n + 1, CONCAT('客户', n), NULLIF(n DIV 2, 0), n
        FROM help.numbers ORDER BY n;
    INSERT INTO orders SELECT a.n * 1000 + b.n, b.n + 1, a.n * b.n / 100
        FROM help.numbers a, help.numbers b WHERE a.n < 20;
    CREATE VIEW big_orders AS SELECT id FROM orders WHERE total > 100
"""
RENAMES = {"customers": "clients", "orders": "sales"}


def refusal(database, statement):
    try:
        database.sql(statement)
    except SqlError as error:
        return error.number
    return None


def whole_database(source, target):
    shop, copy, rowboat = source.database(SHOP), target.absent(), Rowboat()
    rowboat.run("copy", shop.url, copy.url)
    assert_same(shop, copy)
    rows = rowboat.status()["rows"]
    equal((rows["read"], rows["written"], rows["rejected"]), (21000, 21000, 0))


def renamed(shop, copy):
    rowboat = Rowboat()
    tables = [{"from": old, "to": new} for old, new in RENAMES.items()]
    rowboat.run("run", rowboat.profile(shop, copy, tables=tables, settings={"chunk_rows": 3000}))
    for old, new in RENAMES.items():
        equal(copy.sql(f"SELECT * FROM {new} ORDER BY id"), shop.sql(f"SELECT * FROM {old} ORDER BY id"))

    # A client that only the copy has can sponsor and buy; one that nobody has cannot.
    copy.sql("INSERT INTO clients VALUES (5000, 'new', NULL, 0), (5001, 'newer', 5000, 0);"
             " INSERT INTO sales VALUES (-1, 5001, 0)")
    equal(refusal(copy, "INSERT INTO sales VALUES (-2, 6000, 0)"), 1452)
    equal(refusal(copy, "INSERT INTO clients VALUES (5002, 'orphan', 6000, 0)"), 1452)
    equal(refusal(copy, "INSERT INTO clients VALUES (5002, 'new', NULL, 0)"), 1062)
    assert refusal(copy, "INSERT INTO clients VALUES (5002, 'broke', NULL, -1)") in (3819, 4025)


def renamed_elsewhere(source, target):
    renamed(source.database(SHOP), target.absent())


def renamed_beside_the_original(server):
    shop = server.database(SHOP)
    renamed(shop, shop)
    assert_same(server.database(SHOP), shop, list(RENAMES))


mariadb, mysql = Server("mariadb"), Server("mysql")
for one in (mariadb, mysql):
    for other in (mariadb, mysql):
        case(f"a whole database, {one.kind} to {other.kind}", whole_database, one, other)
        case(f"renamed tables, {one.kind} to {other.kind}", renamed_elsewhere, one, other)
    case(f"renamed tables beside the originals, on {one.kind}", renamed_beside_the_original, one)
main()
