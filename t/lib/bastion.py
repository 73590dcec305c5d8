"""A real sshd on 127.0.0.1 that only forwards, and the set-up of an ssh that trusts it."""

import contextlib
import os
import pwd
import shlex
import subprocess
from pathlib import Path

from .keeper import scratch
from .server import free_port
from .tap import cleanups, poll, program


class Bastion:
    """It runs until the current test ends. `address` is what a profile's ssh key takes."""

    def __init__(self):
        self.folder, self.port = scratch("bastion"), free_port()
        self.user = pwd.getpwuid(os.geteuid()).pw_name
        self.address = f"{self.user}@127.0.0.1:{self.port}"
        self.known_hosts, self.authorized_keys = self.folder / "known", self.folder / "authorized"
        self.known_hosts.write_text(f"[127.0.0.1]:{self.port} {self._key('host')}")
        self.authorized_keys.write_text(self._key("login"))
        self.config = self.folder / "config"
        self.config.write_text(
            f"IdentityFile {self.folder}/login\nIdentitiesOnly yes\nIdentityAgent none\n"
            f"UserKnownHostsFile {self.known_hosts}\nGlobalKnownHostsFile /dev/null\n"
            "KexAlgorithms curve25519-sha256\n")
        self.start()
        cleanups.append(self.stop)

    def _key(self, name):
        subprocess.run([program("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", name],
                       cwd=self.folder, check=True)
        return (self.folder / f"{name}.pub").read_text()

    def start(self):
        if os.geteuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)  # which its service would have made
        options = [f"ListenAddress=127.0.0.1:{self.port}", f"HostKey={self.folder}/host",
                   f"AuthorizedKeysFile={self.authorized_keys}", "StrictModes=no", "PidFile=none",
                   "AuthenticationMethods=publickey", "MaxSessions=0"]
        log = self.folder / "log"
        with open(log, "w") as output:
            self._process = subprocess.Popen(
                [program("sshd"), "-D", "-e", "-f", "/dev/null", *(f"-o{o}" for o in options)],
                stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        poll(lambda: "listening" in log.read_text() or self._process.poll() is not None)
        assert self._process.poll() is None, f"sshd ended:\n{log.read_text()}"

    def stop(self):
        """It takes no new logins; tunnels that are open stay so."""
        self._process.kill()
        self._process.wait()

    def admit(self, rowboat):
        """ssh finds its home in the password file, so only a flag keeps it from the real one."""
        ssh, folder = shlex.quote(program("ssh")), shlex.quote(str(self.folder))
        wrapper = rowboat.write("bin/ssh", f'#!/bin/sh\necho $$ >>{folder}/started\n'
                                           f'exec {ssh} -F {folder}/config "$@"\n')
        wrapper.chmod(0o755)
        rowboat.env["PATH"] = f"{wrapper.parent}:{rowboat.env['PATH']}"
        return rowboat

    def tunnels(self):
        """Each ssh that was started through admit and still runs: its id, to its parent's."""
        found = {}
        for pid in (self.folder / "started").read_text().split():
            with contextlib.suppress(OSError):
                state, parent = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
                if state != "Z":
                    found[int(pid)] = int(parent)
        return found
