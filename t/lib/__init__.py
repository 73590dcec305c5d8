"""The harness of the tests that use real servers. t/README.md introduces it."""

from .compare import assert_same, differences
from .keeper import scratch
from .rowboat import BINARY, Process, Result, Rowboat
from .server import NUMBERS, Database, Server, free_port
from .tap import TOP, Skip, case, contains, equal, lacks, main, matches, note, poll, program, test
from .wire import Session, SqlError, literal, quote
