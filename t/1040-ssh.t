#!/usr/bin/env python3
"""Tunnels through the system's ssh and a real sshd."""

import os
import signal

from lib import (Rowboat, Server, assert_same, bills, case, contains, equal, free_port, main, poll,
                 test)
from lib.bastion import Bastion
from lib.tls import Authority, TlsServer

server = Server("mariadb")


class Trip:
    """A copy of 1,000 rows in ten chunks, with a tunnel to each side."""

    def __init__(self):
        self.bastion = Bastion()
        self.rowboat = self.bastion.admit(Rowboat())
        self.shop, self.copy = server.database(bills.table() + bills.rows(1000)), server.absent()

    def profile(self, retry_for="2m", **source):
        ends = [{"url": end.url, "ssh": self.bastion.address} for end in (self.shop, self.copy)]
        return self.rowboat.profile({**ends[0], **source}, ends[1], settings={
            "workers": 2, "chunk_rows": 100, "retry_for": retry_for})

    def stopped_midway(self, **keys):
        process = self.rowboat.start("run", self.profile(**keys), stop_at="chunk-written:4")
        assert process.stopped(), process.err
        return process

    def kill_tunnels(self):
        tunnels = self.bastion.tunnels()
        assert tunnels
        for pid in tunnels:
            os.kill(pid, signal.SIGKILL)
        poll(lambda: not self.bastion.tunnels())

    def assert_done(self):
        assert_same(self.shop, self.copy)
        bills.assert_rows(self.rowboat.status(), 1000)
        poll(lambda: not self.bastion.tunnels(), "ssh to end")


@test
def a_port_and_a_socket_are_reached_as_the_bastion_sees_them():
    trip = Trip()
    trip.rowboat.run("run", trip.profile(socket=str(server.socket)), "--verify")
    equal(trip.bastion.tunnels(), {})
    trip.assert_done()


@test
def the_bastion_may_be_a_name_in_the_ssh_config():
    trip = Trip()
    with open(trip.bastion.config, "a") as config:
        config.write(f"Host gate\nHostName 127.0.0.1\nPort {trip.bastion.port}\n")
    trip.rowboat.run("run", trip.profile(ssh="gate"))
    trip.assert_done()


@test
def a_certificate_is_checked_through_a_tunnel():
    trip, ours = Trip(), Authority("ours")
    trip.shop = TlsServer("mariadb", ours).database(bills.table() + bills.rows(1000))
    profile = trip.profile(ssl_ca=str(Authority("theirs").certificate))
    contains(trip.rowboat.run("run", profile, expect=2).lines("error"), "source", "certificate")
    trip.rowboat.run("run", trip.profile(ssl_ca=str(ours.certificate)))
    trip.assert_done()


@test
def a_tunnel_that_dies_is_opened_again_in_the_same_run():
    trip = Trip()
    process = trip.stopped_midway()
    equal(list(trip.bastion.tunnels().values()), [process.pid] * 2, "one ssh for each side")
    trip.kill_tunnels()
    process.go_on()
    contains(process.wait().lines("warning"), "again")
    trip.assert_done()


@test
def a_bastion_that_is_down_is_waited_for():
    trip = Trip()
    process = trip.stopped_midway()
    trip.bastion.stop()
    trip.kill_tunnels()
    process.go_on()
    poll(lambda: "ssh" in (trip.rowboat.status()["waiting"] or ""), trip.rowboat.status)
    trip.bastion.start()
    process.wait()
    trip.assert_done()


@test
def a_bastion_that_stays_down_fails_the_job_which_resumes():
    trip = Trip()
    process = trip.stopped_midway(retry_for="200ms")
    trip.bastion.stop()
    trip.kill_tunnels()
    process.go_on()
    contains(process.wait(1).lines("error"), "ssh", trip.bastion.address)
    trip.bastion.start()
    trip.rowboat.run("resume")
    trip.assert_done()


@test
def a_killed_engine_takes_its_tunnels_along():
    trip = Trip()
    trip.stopped_midway().kill()
    poll(lambda: not trip.bastion.tunnels(), "ssh to end")
    trip.rowboat.run("resume")
    trip.assert_done()


@test
def a_detached_engine_has_tunnels_of_its_own():
    trip = Trip()
    trip.copy = server.database(bills.table())
    gate = bills.gate(trip.copy, 950)
    trip.rowboat.run("run", trip.profile(), "--detach")
    poll(lambda: trip.rowboat.status()["rows"]["written"] > 0, trip.rowboat.status)
    trip.kill_tunnels()
    gate.close()
    trip.rowboat.await_state("done")
    trip.assert_done()


@test
def a_table_is_not_copied_onto_itself_through_a_tunnel():
    trip = Trip()
    far = {"url": trip.shop.url, "ssh": trip.bastion.address}
    profile = trip.rowboat.profile(trip.shop, far,
                                   tables=[{"from": "bills", "existing_rows": "truncate"}])
    contains(trip.rowboat.run("run", profile, expect=2).lines("error"), "bills", "itself")
    equal(trip.shop.count("bills"), 1000)


def an_unknown_host_key(trip):
    trip.bastion.known_hosts.write_text("")
    return trip.profile(), ["host key", "by hand"]


def a_key_that_is_not_accepted(trip):
    trip.bastion.authorized_keys.write_text("")
    return trip.profile(), ["Permission denied", "ssh-agent"]


def a_bastion_that_is_down(trip):
    trip.bastion.stop()
    return trip.profile(), [trip.bastion.address, "Connection refused"]


def a_server_that_the_bastion_cannot_reach(trip):
    port = free_port()
    return trip.profile(url=f"mysql://root@127.0.0.1:{port}/shop"), [str(port), "through ssh"]


def a_machine_without_ssh(trip):
    trip.rowboat.env["PATH"] = str(trip.rowboat.home)
    return trip.profile(), ["install"]


def an_identity_that_cannot_be_checked(trip):
    return trip.profile(ssl_mode="verify_identity", ssl_ca="ca.pem"), ["use verify_ca"]


def refuses(arrange):
    trip = Trip()
    profile, parts = arrange(trip)
    contains(trip.rowboat.run("run", profile, expect=2).lines("error"), "source", "ssh", *parts)
    assert not trip.copy.exists() and not trip.rowboat.state.exists()


for bad in (an_unknown_host_key, a_key_that_is_not_accepted, a_bastion_that_is_down,
            a_server_that_the_bastion_cannot_reach, a_machine_without_ssh,
            an_identity_that_cannot_be_checked):
    case("refuses " + bad.__name__.replace("_", " "), refuses, bad)

main()
