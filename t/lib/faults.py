"""One table on its way to a target that has no key, for the tests of single faults."""

from .compare import assert_same
from .rowboat import Rowboat
from .server import NUMBERS
from .tap import equal

ITEMS = f"""
    {NUMBERS};
    CREATE TABLE items (id INT PRIMARY KEY, v VARCHAR(40));
    INSERT INTO items SELECT n, CONCAT('item-', MD5(n)) FROM help.numbers
"""
KEYLESS = "CREATE TABLE items (id INT, v VARCHAR(40))"


class Transfer:
    def __init__(self, source, target, target_sql=KEYLESS, **settings):
        self.source, self.target = source.database(ITEMS), target.database(target_sql)
        self.rowboat = Rowboat()
        self.settings = {"workers": 2, "chunk_rows": 100, **settings}

    def profile(self, source=None, target=None, **keys):
        return self.rowboat.profile(source or self.source, target or self.target, "items.yaml",
                                    settings=self.settings, **keys)

    def stopped_midway(self, **options):
        """The engine, standing still with some chunks landed, one just committed and more to come."""
        process = self.rowboat.start("run", self.profile(), stop_at="chunk-committed:3", **options)
        equal(process.stopped(), "chunk-committed")
        return process

    def check(self):
        assert_same(self.source, self.target, definitions=False)
        status, count = self.rowboat.status(), self.source.count("items")
        equal((status["state"], *(status["rows"][n] for n in ("read", "written", "rejected"))),
              ("done", count, count, 0), "state, read, written and rejected")

    def resume_and_check(self, *args):
        self.rowboat.run("resume", *args)
        self.check()
