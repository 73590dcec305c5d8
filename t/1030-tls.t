#!/usr/bin/env python3
"""The five ssl_modes on both kinds of server. The account `sealed` can log in only with TLS."""

import functools
import signal

from lib import Rowboat, Server, assert_same, bills, case, contains, equal, lacks, main, poll, test
from lib.proxy import Proxy
from lib.tls import Authority, TlsServer

KINDS = "mariadb", "mysql"
STRICT_MODES = "required", "verify_ca", "verify_identity"
PLAIN = {"mariadb": Server("mariadb", "--skip-ssl"), "mysql": Server("mysql", "--tls-version=")}

authority = functools.cache(Authority)


@functools.cache
def with_tls(kind):
    server = TlsServer(kind, authority("ours"))
    for name, need in ("sealed", "SSL"), ("certified", "X509"):
        server.sql(f"CREATE USER {name}@'%' REQUIRE {need}; GRANT ALL ON *.* TO {name}@'%'")
    return server


@functools.cache
def shop():
    return PLAIN["mariadb"].database(bills.table() + bills.rows(300))


def mode(name, trusted="ours"):
    checked = {"ssl_ca": str(authority(trusted).certificate)} if "verify" in name else {}
    return {"ssl_mode": name, **checked}


def copies(server, user, keys):
    copy, rowboat = server.absent(), Rowboat()
    rowboat.run("run", rowboat.profile(shop(), {"url": copy.url_for(user), **keys}))
    assert_same(shop(), copy)


def refused(server, user, keys, *parts, options=""):
    copy, rowboat = server.absent(), Rowboat()
    rowboat.write("own.cnf", "[client]\n" + options)
    profile = rowboat.profile(shop(), {"url": copy.url_for(user), "option_file": "own.cnf", **keys})
    contains(rowboat.run("run", profile, expect=2).lines("error"), "target", *parts)
    assert not copy.exists()


def every_mode_but_disabled_uses_tls(kind):
    for keys in {}, mode("preferred"), *map(mode, STRICT_MODES):
        copies(with_tls(kind), "sealed", keys)
    refused(with_tls(kind), "sealed", mode("disabled"), "denied", "needs TLS")
    copies(with_tls(kind), "root", mode("disabled"))


def only_preferred_falls_to_plain_text(kind):
    copies(PLAIN[kind], "root", mode("preferred"))
    for name in STRICT_MODES:
        refused(PLAIN[kind], "root", mode(name), "ssl_mode")
    refused(PLAIN[kind], "root", {**mode("required"), "socket": str(PLAIN[kind].socket)}, "ssl_mode")
    for options in "ssl-mode = REQUIRED", "ssl", f"ssl-ca = {authority('ours').certificate}":
        refused(PLAIN[kind], "root", {}, "ssl_mode", options=options)


def no_statement_is_sent_to_a_server_without_tls(kind):
    for name in STRICT_MODES:
        sent = []
        relay = Proxy(PLAIN[kind].absent(), up=lambda link, data: sent.append(data) or data)
        refused(PLAIN[kind], "root", {**relay.endpoint, **mode(name)}, "ssl_mode")
        lacks(b"".join(sent), b"GET_LOCK", b"SET ")


def another_authoritys_certificate_is_refused(kind):
    for name in "verify_ca", "verify_identity":
        refused(with_tls(kind), "root", mode(name, "theirs"), "certificate", "ssl_ca")
    refused(with_tls(kind), "root", {"ssl_ca": str(authority("theirs").certificate)}, "certificate")


def only_verify_identity_refuses_another_hosts_certificate(kind):
    server = with_tls(kind)
    server.show(authority("ours").issue("elsewhere.invalid"))
    try:
        refused(server, "root", mode("verify_identity"), "certificate")
        copies(server, "sealed", mode("verify_ca"))
    finally:
        server.show(authority("ours").issue("127.0.0.1"))


def a_client_certificate_is_shown(kind):
    certificate, key = authority("ours").issue("client")
    refused(with_tls(kind), "certified", mode("required"), "denied")
    copies(with_tls(kind), "certified", {"ssl_cert": str(certificate), "ssl_key": str(key)})
    both = Rowboat().write("both.pem", key.read_text() + certificate.read_text())
    copies(with_tls(kind), "certified", {**mode("verify_identity"), "ssl_cert": str(both)})


for kind in KINDS:
    for function in (every_mode_but_disabled_uses_tls, only_preferred_falls_to_plain_text,
                     no_statement_is_sent_to_a_server_without_tls,
                     another_authoritys_certificate_is_refused,
                     only_verify_identity_refuses_another_hosts_certificate,
                     a_client_certificate_is_shown):
        case(f"{kind}: {function.__name__.replace('_', ' ')}", function, kind)


@test
def files_that_are_missing_or_hold_no_certificate_are_refused():
    server, junk = with_tls("mariadb"), str(Rowboat().write("junk.pem", "junk\n"))
    refused(server, "root", {"ssl_mode": "verify_ca"}, "needs ssl_ca")
    refused(server, "root", {"ssl_ca": "gone.pem"}, "ssl_ca", "gone.pem")
    refused(server, "root", {"ssl_ca": junk}, "ssl_ca")
    refused(server, "root", {"ssl_cert": junk}, "ssl_cert")


@test
def a_pause_ends_cleanly_while_logins_are_under_way():
    """Reading the system's authorities keeps each login inside OpenSSL for a while."""
    server, rowboat = with_tls("mariadb"), Rowboat()
    copy = server.database(bills.table())
    bills.gate(copy, 300)
    profile = rowboat.profile(shop(), copy, settings={"workers": 16, "chunk_rows": 10})
    process = rowboat.start("run", profile, env={"SSL_CERT_FILE": None})
    poll(lambda: server.value("SELECT COUNT(*) FROM information_schema.processlist"
                              " WHERE user = 'unauthenticated user'") > 3 or copy.count("bills"))
    process.signal(signal.SIGTERM)
    process.wait(5)


@test
def a_server_that_comes_back_without_tls_gets_no_more_rows():
    server, rowboat = TlsServer("mariadb", authority("ours")), Rowboat()
    copy = server.absent()
    profile = rowboat.profile(shop(), {"url": copy.url, **mode("required")},
                              settings={"workers": 1, "chunk_rows": 100})
    process = rowboat.start("run", profile, stop_at="chunk-recorded:1")
    assert process.stopped()
    server.stop()
    server.options.append("--skip-ssl")
    written = server.start().value(f"SELECT COUNT(*) FROM {copy.name}.bills")
    process.go_on()
    contains(process.wait(1).lines("error"), "ssl_mode")
    equal(copy.count("bills"), written)
    server.stop()
    server.options.pop()
    server.start()
    rowboat.run("resume")
    assert_same(shop(), copy)


main()
