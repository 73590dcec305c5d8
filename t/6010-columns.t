#!/usr/bin/env python3
"""Columns that are renamed, skipped, retyped, materialized and added, and what follows them."""

from lib import Rowboat, Server, case, contains, equal, lacks, main, matches, test

servers = {kind: Server(kind, hostile=True) for kind in ("mariadb", "mysql")}
maria = servers["mariadb"]

PEOPLE = """
    CREATE TABLE people (
        id INT NOT NULL AUTO_INCREMENT PRIMARY KEY, name VARCHAR(20) NOT NULL DEFAULT 'nobody',
        nature TINYINT NOT NULL DEFAULT 0, scratch INT, price DECIMAL(6,2) DEFAULT 1.25,
        seen DATETIME DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP,
        doubled INT AS (nature * 2) VIRTUAL, total INT AS (scratch + 1) STORED, photo BLOB,
        KEY by_nature (nature, scratch), UNIQUE KEY one (name, scratch), KEY by_scratch (scratch),
        KEY by_name (name(10)), CONSTRAINT sane CHECK (nature < 9), CONSTRAINT few CHECK (scratch < 99));
    INSERT INTO people (name, nature, scratch, seen, photo)
    VALUES ('张三', 1, 7, '2024-01-02 03:04:05', X'00FF5C27'), ('Ann', 0, NULL, NULL, NULL);
    CREATE TABLE visits (id INT PRIMARY KEY, person INT, FOREIGN KEY (person) REFERENCES people (id));
    INSERT INTO visits VALUES (1, 2)"""

COLUMNS = {
    "id": {"to": "person_id"},
    "name": {"type": "VARCHAR(8)"},
    "nature": {"to": "kind"},
    "scratch": {"skip": True},
    "price": {"type": "DECIMAL(12,4) NOT NULL"},
    "seen": {"type": "DATETIME(3)"},
    "total": {"materialize": True},
    "label": {"from": "nature", "type": "CHAR(2) NOT NULL",
              "transform": [{"map": {"values": {"0": "AR"}, "default": "BR"}}]},
    "name_again": {"from": "name"},
    "origin": {"type": "VARCHAR(9) DEFAULT 'old shop'"},
}


def job(source, columns, target=None, table="people", **keys):
    rowboat, copy = Rowboat(), target or maria.absent()
    rowboat.env["KEY"] = "a key for the tests, long enough"
    others = keys.pop("others", [])
    top = {key: keys.pop(key) for key in ("other_tables", "settings") if key in keys}
    profile = rowboat.profile(source, copy, "job.yaml", **top,
                              tables=[{"from": table, "columns": columns, **keys}, *others])
    return rowboat, profile, copy


def reshapes(source_kind, target_kind):
    rowboat, profile, copy = job(servers[source_kind].database(PEOPLE), COLUMNS,
                                 servers[target_kind].absent(), other_tables="copy")
    contains(rowboat.run("plan", profile).err, "unique key one loses column scratch",
             "index by_scratch loses column scratch, and is left out", "check few is left out")
    rowboat.run("run", profile, "--verify")
    equal(copy.sql("SELECT person_id, name, kind, CAST(price AS CHAR), CAST(seen AS CHAR), doubled,"
                   " total, HEX(photo), label, name_again, origin FROM people ORDER BY 1"),
          [(1, "张三", 1, "1.2500", "2024-01-02 03:04:05.000", 2, 8, "00FF5C27", "BR", "张三", "old shop"),
           (2, "Ann", 0, "1.2500", None, 0, None, None, "AR", "Ann", "old shop")])
    definition = copy.definition("people")
    lacks(definition, "`scratch`", "`nature`")
    contains(definition, "PRIMARY KEY (`person_id`)", "KEY `by_nature` (`kind`)", "KEY `by_name` (`name`)",
             "`kind` * 2", "`kind` < 9", "DEFAULT 'nobody'", "AUTO_INCREMENT")
    matches(definition, r"^  KEY `one` \(`name`\)")
    matches(definition, r"(?i)`seen` datetime\(3\).* on update current_timestamp\(3\)")
    matches(definition, r"`total` int\S* DEFAULT NULL")
    contains(copy.definition("visits"), "REFERENCES `people` (`person_id`)")


for way in [(a, b) for a in servers for b in servers]:
    case(f"the definition and the rows follow the columns, from {way[0]} to {way[1]}", reshapes, *way)


def is_refused(columns, *words, **keys):
    rowboat, profile, copy = job(maria.database(PEOPLE), columns, **keys)
    contains(rowboat.run("run", profile, expect=2).lines("error"), *words)
    assert not copy.exists()


DIGEST = [{"digest": {"algorithm": "sha256"}}]
for title, columns, *words in [
    ("a misspelt column", {"nmae": {"transform": DIGEST}}, "line 1", "no column nmae", "did you mean name"),
    ("a misspelt column with a constant", {"nmae": {"transform": [{"constant": "x"}]}}, "no column nmae"),
    ("a misspelt column with a type", {"nmae": {"type": "CHAR(64)", "transform": DIGEST}}, "nmae", "`from`"),
    ("a misspelt skip", {"scrach": {"skip": True}}, "did you mean scratch"),
    ("a misspelt from", {"new": {"from": "natur"}}, "did you mean nature"),
    ("a misspelt key", {"name": {"tranform": []}}, 'did you mean "transform"'),
    ("two columns of one name", {"name": {"to": "NATURE"}}, "would both be named"),
    ("one column listed twice", {"name": {}, "NAME": {}}, "listed twice"),
    ("a digest that cannot fit", {"name": {"transform": DIGEST}}, "64 characters", "varchar(20)"),
    ("letters for a number", {"scratch": {"transform": DIGEST}}, "letters"),
    ("a bad parameter", {"name": {"transform": [{"substr": {"start": "x"}}]}}, "line 1", "start"),
    ("characters of a blob", {"photo": {"transform": ["trim"]}}, "trim"),
    ("a skipped operand", {"scratch": {"skip": True}}, "total is computed from scratch", "materialize"),
    ("materializing a plain column", {"name": {"materialize": True}}, "not a generated one"),
    ("a type that is none", {"name": {"type": "VARCHAR20"}}, "does not take its definition"),
    ("a type with more behind it", {"name": {"type": "INT, evil INT"}}, "goes on after one column"),
    ("a type that ends the statement", {"name": {"type": "INT) -- "}}, "type of column name"),
    ("a text in a unique key", {"name": {"type": "TEXT"}}, "unique key"),
    ("a name that is too long", {"name": {"to": "n" * 65}}, "64 characters"),
]:
    case(f"refused: {title}", is_refused, columns, *words)
case("refused: one end of a foreign key retyped", is_refused, {"id": {"type": "BIGINT"}},
     "give both one `type`", others=["visits"])


@test
def a_weekly_job_stops_when_the_source_has_gained_a_column():
    source = maria.database("CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'a')")
    rowboat, profile, copy = job(source, {"id": None, "V": {"transform": {"case": "upper"}}}, table="t",
                                 unlisted_columns="refuse", existing_rows="recreate")
    rowboat.run("run", profile)
    source.sql("ALTER TABLE t ADD passport TEXT INVISIBLE")
    contains(rowboat.run("run", profile, expect=2).lines("error"), "does not list passport")
    equal(copy.sql("SELECT * FROM t"), [(1, "A")])


@test
def an_existing_table_takes_renamed_columns_and_upserts_by_their_key():
    source = maria.database("CREATE TABLE t (id INT PRIMARY KEY, v TEXT, secret TEXT);"
                            "INSERT INTO t VALUES (1, 'a', 's'), (2, 'b', 's')")
    target = maria.database("CREATE TABLE t (v INT PRIMARY KEY, id TEXT, shop CHAR(4) NOT NULL);"
                            "INSERT INTO t VALUES (1, 'old', 'old')")
    columns = {"id": {"to": "v"}, "v": {"to": "id"}, "secret": {"skip": True},
               "shop": {"transform": [{"constant": "east"}]}}
    rowboat, profile, _ = job(source, columns, target, "t", write="upsert", key="id")
    rowboat.run("run", profile, "--verify")
    equal(target.sql("SELECT * FROM t ORDER BY v"), [(1, "a", "east"), (2, "b", "east")])


def objects_follow(kind):
    source = servers[kind].database(PEOPLE + """;
        CREATE VIEW kinds AS SELECT p.nature, v.id FROM people p JOIN visits v ON v.person = p.id;
        CREATE VIEW drafts AS SELECT scratch FROM people;
        CREATE TRIGGER tidy BEFORE INSERT ON people FOR EACH ROW SET NEW.nature = NEW.nature + 1;
        CREATE PROCEDURE counted() SELECT COUNT(nature) FROM people""")
    rowboat, profile, copy = job(source, COLUMNS, servers[kind].absent(), other_tables="copy")
    contains(rowboat.run("run", profile).lines("warning"),
             "view drafts: left behind, as it uses column scratch of people, which is skipped",
             "procedure counted: it may use column nature of people, which is renamed")
    equal(copy.sql("SELECT nature, id FROM kinds"), [(0, 1)])
    copy.sql("INSERT INTO people (name, kind, price, label) VALUES ('new', 4, 0, '')")
    equal(copy.value("SELECT kind FROM people WHERE name = 'new'"), 5)


def partitions_follow(kind):
    source = servers[kind].database("""
        CREATE TABLE t (id INT, day DATE, PRIMARY KEY (id, day)) PARTITION BY RANGE COLUMNS (day)
        SUBPARTITION BY HASH (id) SUBPARTITIONS 2
        (PARTITION id VALUES LESS THAN ('2024-01-01'), PARTITION later VALUES LESS THAN (MAXVALUE));
        INSERT INTO t VALUES (1, '2023-05-05')""")
    rowboat, profile, copy = job(source, {"id": {"to": "n"}, "day": {"to": "the day"}},
                                 servers[kind].absent(), "t")
    rowboat.run("run", profile, "--verify")
    equal(copy.column("SELECT n FROM t PARTITION (id) WHERE `the day` < '2024-01-01'"), [1])


for kind in servers:
    case(f"views and triggers follow a renamed column, on {kind}", objects_follow, kind)
    case(f"partitions follow a renamed column, on {kind}", partitions_follow, kind)


@test
def the_plan_warns_of_leaks_broken_joins_and_collisions():
    mask = [{"mask": {"key_env": "KEY"}}]
    columns = {"id": {"transform": mask}, "name": {"transform": mask}, "copy": {"from": "name"},
               "scratch": {"transform": mask}, "total": {"materialize": True}}
    rowboat, profile, _ = job(maria.database(PEOPLE), columns, others=["visits"])
    contains(rowboat.run("plan", profile).lines("warning"), "column copy is made from name",
             "column total is made from scratch", "column person refers to people.id",
             "under unique key one such rows will be rejected")


@test
def a_write_mode_that_would_hide_collisions_is_refused():
    is_refused({"name": {"transform": [{"mask": {"key_env": "KEY"}}]}}, "would then lose rows",
               write="replace")


@test
def a_column_gets_the_character_set_that_its_values_need():
    source = maria.database("CREATE TABLE people (id INT PRIMARY KEY, bent VARCHAR(9) NOT NULL DEFAULT 'x',"
                            " name VARCHAR(9) CHARACTER SET gbk) CHARACTER SET latin1;"
                            "INSERT INTO people VALUES (1, _latin1 X'E4B8ADE69687', '张三')")
    columns = {"bent": {"transform": ["reinterpret"]}, "again": {"from": "name"}}
    for server in servers.values():
        rowboat, profile, copy = job(source, columns, server.absent())
        rowboat.run("run", profile, "--verify")
        equal(copy.sql("SELECT bent, again FROM people"), [("中文", "张三")])
        matches(copy.definition("people"), r"`bent` varchar\(9\) CHARACTER SET utf8mb4.* NOT NULL DEFAULT 'x'")

    made = maria.database("CREATE TABLE people (id INT, bent TEXT, name TEXT, again TEXT) CHARACTER SET latin1")
    rowboat, profile, _ = job(source, columns, made)
    contains(rowboat.run("plan", profile).lines("warning"), "column bent is latin1", "utf8mb4")


main()
