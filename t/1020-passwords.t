#!/usr/bin/env python3
"""Each place that a password comes from, and the places that it must never reach."""

import contextlib
import functools
import os
import urllib.parse
from pathlib import Path

from lib import (BINARY, Rowboat, Server, assert_same, bills, case, contains, equal, lacks, literal,
                 main, poll, test)
from lib.terminal import Terminal

source, target = Server("mariadb"), Server("mysql")

MARK = "hunter2"
SECRET = f" {MARK} #@:/%$'密 "
ESCAPED = urllib.parse.quote(SECRET, safe="")


@functools.cache
def login():
    """On MySQL this is a caching_sha2_password account."""
    for server in source, target:
        server.sql(f"CREATE USER mover@'%' IDENTIFIED BY {literal(SECRET)};"
                   " GRANT ALL ON *.* TO mover@'%'")
    return "mover"


def engines():
    """The command lines of the detached rowboats, which the keeper of this test has adopted."""
    keeper, found = os.getppid(), []
    for pid in Path(f"/proc/{keeper}/task/{keeper}/children").read_text().split():
        with contextlib.suppress(OSError):
            if Path(f"/proc/{pid}/exe").readlink() == BINARY:
                found.append(Path(f"/proc/{pid}/cmdline").read_text())
    return found


def assert_unwritten(rowboat):
    files = list(rowboat.home.glob("state.db*"))
    assert files
    for path in files:
        assert MARK.encode() not in path.read_bytes(), path
    for command in ["log"], ["status"], ["jobs", "--json"], ["report"], ["report", "--json"]:
        lacks(str(rowboat.run(*command)), MARK)


def from_env(rowboat):
    rowboat.env["SHOP_PASSWORD"] = SECRET
    return {"password_env": "SHOP_PASSWORD"}


def from_file(rowboat):
    rowboat.write("secret", f"\ufeff{SECRET}\r\n")
    return {"password_file": "secret"}


def from_command(rowboat):
    rowboat.write("a secret", f"{SECRET}\nuser: mover\n")
    return {"password_command": f"cat '{rowboat.home}/a secret'"}


def from_option_group(rowboat):
    rowboat.write(".my.cnf", f'[shop]\npassword = "{SECRET}"\n[client]\npassword = wrong\n')
    return {"option_group": "shop"}


def from_MYSQL_PWD(rowboat):
    rowboat.env["MYSQL_PWD"] = SECRET
    return {}


class Held:
    """A job that cannot end until its gate is closed."""

    def __init__(self, arrange=lambda rowboat: {}, password=""):
        self.shop = source.database(bills.table() + bills.rows(300))
        self.copy, self.rowboat = target.database(bills.table()), Rowboat()
        keys = arrange(self.rowboat)
        ends = [{"url": end.url_for(login() + password), **keys} for end in (self.shop, self.copy)]
        self.profile = self.rowboat.profile(*ends, settings={"chunk_rows": 100})
        self.gate = bills.gate(self.copy, 250)

    def await_rows(self):
        poll(lambda: self.rowboat.status()["rows"]["written"] > 0, self.rowboat.status)
        lines = engines()
        assert lines, "the engine was not found"
        lacks("\n".join(lines), MARK)

    def assert_done(self):
        self.rowboat.await_state("done")
        assert_same(self.shop, self.copy)
        assert_unwritten(self.rowboat)


def fetched_again(arrange):
    held = Held(arrange)
    lacks(str(held.rowboat.run("run", held.profile, "--detach")), MARK)
    held.await_rows()
    held.rowboat.run("pause")
    held.gate.close()
    lacks(str(held.rowboat.run("resume", "--verify", cwd="/")), MARK)
    held.assert_done()


for arrange in from_env, from_file, from_command, from_option_group, from_MYSQL_PWD:
    name = arrange.__name__.replace("_", " ", 1)
    case(f"a password {name} serves a detached run and its resume", fetched_again, arrange)


def answer_prompts(rowboat, *args):
    terminal = Terminal(rowboat, *args)
    for side in "source", "target":
        terminal.expect(f"Password for the {side}")
        terminal.type(SECRET + "\n")
    lacks(terminal.wait(), MARK)


@test
def a_typed_password_outlasts_the_terminal_and_a_lost_connection():
    held = Held()
    answer_prompts(held.rowboat, "run", held.profile, "--detach")
    held.await_rows()
    target.interrupt("SELECT id FROM information_schema.processlist WHERE user = 'mover'")
    held.gate.close()
    held.assert_done()


@test
def a_password_in_the_profiles_url_is_not_kept_with_the_job():
    held = Held(password=":" + ESCAPED)
    held.rowboat.run("run", held.profile, "--detach")
    held.await_rows()
    held.rowboat.run("pause")
    held.gate.close()
    held.profile.unlink()
    contains(held.rowboat.run("resume", expect=2).lines("error"), "password")
    answer_prompts(held.rowboat, "resume")
    held.assert_done()


@test
def a_saved_profile_has_no_password():
    shop, copy, rowboat = source.database(bills.table()), target.absent(), Rowboat()
    urls = [end.url_for(f"{login()}:{ESCAPED}") for end in (shop, copy)]
    rowboat.run("copy", *urls, "--save", "saved.yaml")
    saved = (rowboat.home / "saved.yaml").read_text()
    contains(saved, shop.url_for("mover"))
    lacks(saved, MARK)
    assert_unwritten(rowboat)


@test
def a_command_runs_once_for_a_job_and_without_a_shell():
    shop, copy, rowboat = source.database(bills.table() + bills.rows(9)), target.absent(), Rowboat()
    rowboat.write("secret", SECRET)
    rowboat.write("fetch", '#!/bin/sh\necho "$1" >>~/calls\ncat ~/secret\n').chmod(0o755)
    end = {"url": shop.url_for(login()), "password_command": "./fetch $HOME*"}
    rowboat.run("run", rowboat.profile(end, copy), "--detach", "--verify")
    rowboat.await_state("done")
    equal((rowboat.home / "calls").read_text(), "$HOME*\n")


@test
def mysql_takes_a_password_it_has_not_cached_without_tls():
    shop, copy, rowboat = source.database(bills.table()), target.absent(), Rowboat()
    end = {"url": copy.url_for(login()), "ssl_mode": "disabled", **from_env(rowboat)}
    target.sql("FLUSH PRIVILEGES")
    rowboat.run("run", rowboat.profile(shop, end))
    assert_same(shop, copy)


def refuses(keys, *parts):
    shop, copy, rowboat = source.database(bills.table()), target.absent(), Rowboat()
    rowboat.write("empty", "\n")
    rowboat.write("wrong", MARK)
    rowboat.write("padded", MARK + " \n")
    profile = rowboat.profile(shop, {"url": copy.url_for(login()), **keys})
    result = rowboat.run("run", profile, "--detach", expect=2)
    contains(result.lines("error"), "target", *parts)
    lacks(result.out + result.err, MARK)
    assert not copy.exists() and not rowboat.state.exists()


for name, keys, *parts in [
    ("no password, with no terminal", {}, "password_env"),
    ("a wrong password", {"password_file": "wrong"}, "denied", "password"),
    ("a stray space", {"password_file": "padded"}, "denied", "ends with a space"),
    ("an unset variable", {"password_env": "UNSET"}, "UNSET", "export"),
    ("a missing file", {"password_file": "gone"}, "gone", "No such file"),
    ("an empty file", {"password_file": "empty"}, "empty", "no password"),
    ("a missing command", {"password_command": "no-such-vault"}, "no-such-vault"),
    ("a failing command", {"password_command": "cat wrong gone"}, "status 1", "by hand"),
    ("a pipeline", {"password_command": "cat wrong | head"}, "no shell", "script"),
    ("a command that never stops", {"password_command": "yes"}, "more than a password"),
]:
    case("refuses " + name, refuses, keys, *parts)

main()
