#!/usr/bin/env python3
"""Views, routines, triggers, events, sequences and counters arrive working, or are named."""

from lib import Rowboat, Server, assert_same, case, contains, equal, lacks, main, test

mariadb, other = Server("mariadb", hostile=True), Server("mariadb", hostile=True)
mysql, mysql57 = Server("mysql", hostile=True), Server("mysql57")

ITEMS = """CREATE TABLE items (id INT AUTO_INCREMENT PRIMARY KEY, v VARCHAR(40));
    INSERT INTO items VALUES (1, 'a'), (2, 'b'), (90, 'gone'); DELETE FROM items WHERE id = 90;"""
SHOP = ITEMS + r"""
    CREATE FUNCTION twice(n INT) RETURNS INT DETERMINISTIC RETURN n * 2;
    CREATE VIEW z AS SELECT id, twice(id) AS doubled, CONCAT(v, 'é中🙂\\''') AS v FROM items;
    CREATE VIEW m AS SELECT items.id, z.v FROM z JOIN items USING (id);
    CREATE SQL SECURITY INVOKER VIEW a AS SELECT * FROM m WHERE id IN (SELECT id FROM z);
    CREATE TRIGGER second BEFORE INSERT ON items FOR EACH ROW SET NEW.v = CONCAT(NEW.v, '2');
    CREATE TRIGGER zeroth BEFORE INSERT ON items FOR EACH ROW PRECEDES second
        BEGIN SET NEW.v = CONCAT(NEW.v, '1中'); /* ; */ END;
    CREATE EVENT sweep ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' COMMENT 'ENABLE' DO DELETE FROM items;
    SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES,PIPES_AS_CONCAT';
    CREATE PROCEDURE odd() BEGIN SELECT "v" || '\' FROM "items" ORDER BY id; END"""


def copy(shop, target, expect=0, **keys):
    rowboat = Rowboat()
    return rowboat.run("run", rowboat.profile(shop, target, **keys), expect=expect)


def definers(database):
    return {definer for kind, where in (("views", "table"), ("routines", "routine"),
                                        ("triggers", "trigger"), ("events", "event"))
            for definer in database.column(
                f"SELECT definer FROM information_schema.{kind} WHERE {where}_schema = DATABASE()")}


def whole(source, server):
    shop, target = source.database(SHOP), server.absent()
    result = copy(shop, target, definer="current")
    contains(result.lines("warning"), "event sweep", "disabled")
    lacks(result.lines("warning"), "left behind")
    assert_same(shop, target)
    shop.drop()
    equal(target.column("CALL odd()"), ["a\\", "b\\"])
    equal(target.sql("SELECT status, event_comment FROM information_schema.events"
                     " WHERE event_schema = DATABASE()"), [("DISABLED", "ENABLE")])
    target.sql("INSERT INTO items (v) VALUES ('c')")
    equal(target.sql("SELECT * FROM items WHERE id > 2"), [(91, "c1中2")])
    equal(target.count("a"), 3)


for pair in (mariadb, other), (mariadb, mysql), (mysql, mariadb), (mysql, mysql), (mysql57, mysql):
    case(f"every kind of object, {pair[0].kind} to {pair[1].kind}", whole, *pair)


def follows_a_rename(server):
    shop, target = server.database(ITEMS), server.absent()
    shop.sql(f"""CREATE TABLE log (v VARCHAR(40));
        CREATE VIEW plain AS SELECT items.v FROM items;
        CREATE VIEW aliased AS SELECT items.v FROM log items JOIN items i USING (v);
        CREATE TRIGGER {shop.name}.note AFTER INSERT ON {shop.name}.items FOR EACH ROW
            INSERT INTO {shop.name}.log SELECT v FROM items WHERE items.id = NEW.id""")
    copy(shop, target, other_tables="copy", objects=["views", "triggers"],
         tables=[{"from": "items", "to": "goods"}])
    shop.drop()
    target.sql("INSERT INTO goods (v) VALUES ('c')")
    equal([target.count(name) for name in ("plain", "aliased", "log")], [3, 1, 1])


def beside_the_original(server):
    shop = server.database(SHOP)
    copy(shop, shop, objects=["triggers"], tables=[{"from": "items", "to": "goods"}])
    shop.sql("INSERT INTO goods (v) VALUES ('c'); INSERT INTO items (v) VALUES ('c')")
    assert_same(shop, shop, {"items": "goods"})
    equal(len(shop.sql("SHOW TRIGGERS")), 4)


def counter_of_an_existing_table(server):
    shop, target = mariadb.database(ITEMS), server.database(ITEMS.partition(";")[0])
    copy(shop, target)
    equal(target.value("INSERT INTO items (v) VALUES (''); SELECT LAST_INSERT_ID()"), 91)


def left_behind(server):
    shop, target = server.database(ITEMS + """CREATE TABLE secret (v INT); CREATE TABLE lost (v INT);
        CREATE VIEW on_secret AS SELECT * FROM secret; CREATE VIEW above AS SELECT * FROM on_secret;
        CREATE VIEW broken AS SELECT * FROM lost; DROP TABLE lost; CREATE VIEW fine AS SELECT 1 AS one;
        CREATE PROCEDURE p() SELECT 'theirs'"""), other.database("CREATE PROCEDURE p() SELECT 'ours'")
    server.sql(f"CREATE USER IF NOT EXISTS clerk; GRANT SELECT ON {shop.name}.items TO clerk")
    result = copy(shop, target, exclude=["secret"], definer="current")
    contains(result.lines("warning"), "view on_secret", "view above", "view broken", "procedure p")
    contains(result.err, "clerk")
    equal((target.tables(), target.column("CALL p()")), (["fine", "items"], ["ours"]))


def unreadable_bodies(server):
    shop, target = server.database(SHOP), other.absent()
    server.sql(f"CREATE USER u{shop.name}; GRANT SELECT, EXECUTE ON {shop.name}.* TO u{shop.name}")
    result = copy({"url": shop.url_for("u" + shop.name)}, target)
    contains(result.lines("warning"), "function twice", "procedure odd", "view z", "triggers, events")
    equal(target.tables(), ["items"])


def definer(server):
    shop, user = mariadb.database(SHOP), f"maker{server.kind}"
    server.sql(f"CREATE USER {user}; GRANT ALL ON `db%`.* TO {user}")
    kept, given, own, orphaned = (server.absent() for _ in range(4))
    copy(shop, kept)
    equal(definers(kept), definers(shop))
    copy(shop, given, definer=user)
    equal(definers(given), {f"{user}@%"})
    limited = {"url": own.url_for(user)}
    contains(copy(shop, limited, 2).lines("error"), "root", "definer: current")
    copy(shop, limited, definer="current")
    equal(definers(own), {f"{user}@%"})
    contains(copy(shop, orphaned, 2, definer="nobody@nowhere").lines("error"), "view z", "no account")
    result = copy(shop, orphaned, definer="nobody@nowhere", objects=["triggers", "routines"])
    contains(result.lines("warning"), "nobody@nowhere", "no account")


for one in other, mysql:
    for function in (follows_a_rename, beside_the_original, counter_of_an_existing_table, left_behind,
                     unreadable_bodies, definer):
        case(f"{one.kind}: {function.__name__.replace('_', ' ')}", function, one)


@test
def listed_tables_bring_no_objects_but_name_their_triggers():
    shop, target = mariadb.database(SHOP), other.absent()
    contains(copy(shop, target, tables=[{"from": "items"}]).err, "trigger zeroth", "objects")
    equal((target.tables(), definers(target)), (["items"], set()))


@test
def a_listed_view_stays_a_view_unless_it_is_given_a_table():
    shop, target = mariadb.database(ITEMS + "CREATE VIEW seen AS SELECT * FROM items"), other.absent()
    copy(shop, target, tables=[{"from": "seen", "to": "shown"}, {"from": "items"}])
    frozen = {"sql": "CREATE TABLE @table (id INT, v VARCHAR(40))"}
    copy(shop, target, tables=[{"from": "seen", "to": "frozen", "create": frozen}])
    target.sql("DELETE FROM items WHERE id = 1")
    equal((target.count("shown"), target.count("frozen")), (1, 2))


SEQUENCE = """CREATE SEQUENCE tickets START WITH 100 INCREMENT BY 10 NOCACHE;
    CREATE TABLE sold (id INT DEFAULT NEXTVAL(tickets) PRIMARY KEY); INSERT INTO sold VALUES (), ()"""


@test
def a_sequence_comes_with_its_table_and_goes_on_where_it_was():
    shop, target = mariadb.database(SEQUENCE), mariadb.absent()
    copy(shop, target, tables=[{"from": "sold"}])
    target.sql("INSERT INTO sold VALUES ()")
    equal(target.column("SELECT id FROM sold ORDER BY 1"), [100, 110, 120])
    equal(shop.value("SELECT NEXTVAL(tickets)"), 120)


@test
def what_mysql_cannot_have_is_named():
    shop, target = mariadb.database(SEQUENCE + """;
        CREATE VIEW padded AS SELECT JSON_DETAILED('{}') AS j;
        CREATE PROCEDURE looped() BEGIN FOR i IN 1..3 DO SELECT i; END FOR; END"""), mysql.absent()
    contains(copy(shop, target).lines("warning"), "sequence tickets", "view padded", "procedure looped",
             "sold: column id loses its default")
    equal((target.tables(), target.count("sold")), (["sold"], 2))


@test
def a_merge_table_is_left_behind_and_no_row_is_doubled():
    shop, target = mariadb.database("""CREATE TABLE part (v INT) ENGINE=MyISAM; INSERT INTO part VALUES (1);
        CREATE TABLE merged (v INT) ENGINE=MERGE UNION=(part) INSERT_METHOD=LAST"""), other.absent()
    contains(copy(shop, target).lines("warning"), "merged: left behind")
    equal(target.count("part"), 1)


@test
def a_target_that_folds_names_takes_mixed_case_and_refuses_twins():
    folding = Server("mariadb", "--lower-case-table-names=1")
    shop, target = mariadb.database("""CREATE TABLE Items (id INT PRIMARY KEY, v INT, KEY (v));
        CREATE TABLE Parts (item INT REFERENCES Items (id)); CREATE VIEW Seen AS SELECT * FROM Items;
        CREATE TRIGGER Mark BEFORE INSERT ON Parts FOR EACH ROW SET NEW.item = 1;
        INSERT INTO Items VALUES (1, 1)"""), folding.absent("Mixed")
    copy(shop, target)
    equal(target.value("INSERT INTO parts VALUES (7); SELECT v FROM seen JOIN parts ON id = item"), 1)
    contains(copy(shop, target, 2).lines("error"), "Items", "already has rows")
    shop.sql("CREATE TABLE items (id INT)")
    contains(copy(shop, folding.absent(), 2).lines("error"), "Items", "items", "both")


@test
def a_binary_log_that_forbids_a_function_is_found_first():
    logged = Server("mariadb", "--log-bin=binlog")
    shop, target = mariadb.database("CREATE FUNCTION dice() RETURNS INT RETURN RAND() * 6"), logged.absent()
    contains(copy(shop, target, 2).lines("error"), "function dice", "log_bin_trust_function_creators")
    logged.set(log_bin_trust_function_creators=1)
    copy(shop, target)
    assert 0 <= target.value("SELECT dice()") <= 6


main()
