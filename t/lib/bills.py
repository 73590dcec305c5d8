"""The table that the tests of the commands copy, and ways to keep a copy of it from ending."""

from .tap import cleanups, equal


def table(name="bills", note="VARCHAR(400)", key="PRIMARY KEY"):
    return f"CREATE TABLE {name} (id INT NOT NULL {key}, amount DECIMAL(10,2), note {note});"


def rows(count, name="bills", long_every=0):
    """For MariaDB. With long_every, each such row has a note of 312 characters."""
    long = f"seq % {long_every} = 0" if long_every else "FALSE"
    return (f"INSERT INTO {name} SELECT seq, seq / 4,"
            f" IF({long}, REPEAT('账', 312), CONCAT('note ', seq)) FROM seq_1_to_{count};")


def gate(target, id, name="bills"):
    """A copy into the target's table waits at this row until the session returned is closed."""
    session = target.session()
    cleanups.append(session.close)
    session.sql(f"BEGIN; INSERT INTO {name} (id) VALUES ({id})")
    return session


def assert_rows(status, written, rejected=0, ignored=0, filtered=0):
    """Holds a job's or a table's status to these counts, and so to their sum."""
    equal(status["rows"], {"read": written + rejected + ignored + filtered, "written": written,
                           "rejected": rejected, "filtered": filtered, "ignored": ignored}, "rows")
