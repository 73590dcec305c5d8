#!/usr/bin/env python3
"""The engine is killed at the first boundary of a job, then at the second, and so on to the last."""

import itertools

from lib import Server, case, equal, main, note
from lib.ordeal import BOUNDARIES, Ordeal

source = Server("mariadb")


def sweep(target, stride):
    seen = []
    for count in itertools.count(1, stride):
        job = Ordeal(source, target, workers=1)
        process = job.start(stop_at=f"*:{count}")
        if not (boundary := process.stopped()):
            process.wait()
            job.check()
            break
        seen.append(boundary)
        process.kill()
        try:
            job.finish(job.resume())
            job.check()
        except AssertionError as error:
            raise AssertionError(f"after a kill at boundary {count}, {boundary}") from error
    note(f"{len(seen)} kills")
    return seen


def at_every_boundary():
    equal(set(sweep(source, 1)), set(BOUNDARIES), "boundaries passed")


def at_every_fifth():
    assert len(sweep(Server("mysql"), 5)) > 10


case("at every boundary, into MariaDB by LOAD DATA", at_every_boundary)
case("at every fifth boundary, into MySQL by INSERT", at_every_fifth)
main()
