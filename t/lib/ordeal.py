"""A job with one of everything that must happen exactly once, for the tests that break it.

Its targets have no keys where they can do without, so that a row written twice shows.
"""

import functools

from .compare import assert_same
from .rowboat import Rowboat
from .server import NUMBERS
from .tap import equal

BOUNDARIES = """ledger-created step-marked step-ran step-done chunk-cut chunk-marked chunk-written
    chunk-counted chunk-committed chunk-recorded table-done end-durable end-sealed
    end-ledger-dropped""".split()

_MOMENTS = ("before", "after")


@functools.cache
def _source(server, rows):
    return server.database(f"""
        {NUMBERS};
        CREATE TABLE items (id INT PRIMARY KEY, v VARCHAR(40));
        INSERT INTO items SELECT a.n * 1000 + b.n, MD5(b.n) FROM help.numbers a, help.numbers b
            WHERE a.n <= {rows // 1000} AND a.n * 1000 + b.n < {rows};
        CREATE TABLE indexed (id INT PRIMARY KEY, v VARCHAR(40), KEY by_v (v));
        INSERT INTO indexed SELECT * FROM items WHERE id % 3 = 0;
        CREATE TABLE heap (n INT);
        INSERT INTO heap SELECT id % 7 FROM indexed;
        CREATE TABLE notes (id INT PRIMARY KEY, v VARCHAR(40));
        INSERT INTO notes SELECT id, IF(id % 99, 'short', v) FROM indexed;
        CREATE VIEW evens AS SELECT id FROM indexed WHERE id % 2 = 0;
        CREATE TRIGGER spoil BEFORE INSERT ON indexed FOR EACH ROW SET NEW.v = 'spoilt'
    """)


class Ordeal:
    def __init__(self, source, target, rows=150, chunk_rows=60, workers=2):
        self.source, self.rowboat = _source(source, rows), Rowboat()
        self.target = target.database("""
            CREATE TABLE notes (id INT, v VARCHAR(5));
            INSERT INTO notes VALUES (-1, 'stale');
            CREATE TABLE marks (moment VARCHAR(9));
            FLUSH ENGINE LOGS
        """)
        marks = {moment: [f"INSERT INTO marks VALUES ('{moment}')"] for moment in _MOMENTS}
        self.profile = self.rowboat.profile(
            self.source, self.target, objects=["views", "triggers"],
            settings={"workers": workers, "chunk_rows": chunk_rows, "error_limit": {"rows": 1000}},
            tables=[
                {"from": "items", "create": {"sql": "CREATE TABLE items (id INT, v VARCHAR(40))"},
                 **marks},
                {"from": "indexed"}, {"from": "heap"},
                {"from": "notes", "existing_rows": "truncate"},
            ])

    def start(self, **options):
        return self.rowboat.start("run", self.profile, **options)

    def resume(self, *args, **options):
        return self.rowboat.start("resume", *args, **options)

    def decision(self, result):
        """What an operator would add to `resume`, when a run stopped at a statement in doubt."""
        said = result.lines("error")
        assert result.code == 1 and "--in-doubt" in said, result
        (moment,) = [moment for moment in _MOMENTS if f"VALUES ('{moment}')" in said]
        ran = moment in self.target.column("SELECT moment FROM marks")
        return "--in-doubt", "skip" if ran else "rerun"

    def finish(self, process):
        """Waits for the job to end. Only a statement in doubt may stop it."""
        if (result := process.wait(None)).code:
            self.resume(*self.decision(result)).wait()

    def check(self):
        source, target = self.source, self.target
        equal(target.tables(), ["evens", "heap", "indexed", "items", "marks", "notes"], "tables")
        assert_same(source, target, ["items"], definitions=False)
        assert_same(source, target, ["indexed", "heap", "evens"])
        equal(target.sql("SELECT * FROM notes ORDER BY id"),
              source.sql("SELECT * FROM notes WHERE v = 'short' ORDER BY id"), "notes")
        equal(sorted(target.column("SELECT moment FROM marks")), sorted(_MOMENTS), "marks")
        equal(target.column("SHOW TRIGGERS"), ["spoil"], "triggers")

        read = sum(map(source.count, ["items", "indexed", "heap", "notes"]))
        rejected = source.count("notes") - target.count("notes")
        status = self.rowboat.status()
        equal((status["state"], *(status["rows"][n] for n in ("read", "written", "rejected"))),
              ("done", read, read - rejected, rejected), "state, read, written and rejected")
        kept = self.rowboat.run("rejects", "--csv").out
        for value in source.column("SELECT DISTINCT v FROM notes WHERE v <> 'short'"):
            equal(kept.count(value), source.value(f"SELECT COUNT(*) FROM notes WHERE v = '{value}'"),
                  f"rejects that hold {value}")
        target.drop()
