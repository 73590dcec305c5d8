"""Runs rowboat on a pseudo-terminal, for what it does only there: prompts and the progress bar."""

import contextlib
import fcntl
import os
import pty
import struct
import subprocess
import termios

from .rowboat import BINARY
from .tap import cleanups, poll


class Terminal:
    def __init__(self, rowboat, *args, columns=100, env=None):
        self._near, self._far = pty.openpty()
        self._bytes = b""
        fcntl.ioctl(self._far, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        os.set_blocking(self._near, False)
        self._popen = subprocess.Popen(
            [BINARY, *map(str, args)], stdin=self._far, stdout=self._far, stderr=self._far,
            cwd=rowboat.home, env={**rowboat.env, "TERM": "xterm", **(env or {})},
            start_new_session=True, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
        cleanups.append(self._close)

    def _close(self):
        self._popen.kill()
        self._popen.wait()
        os.close(self._near)
        os.close(self._far)

    @property
    def text(self):
        """All that it has written so far, escape sequences included."""
        with contextlib.suppress(OSError):
            while part := os.read(self._near, 1 << 16):
                self._bytes += part
        return self._bytes.decode(errors="replace")

    @property
    def echoes(self):
        return bool(termios.tcgetattr(self._near)[3] & termios.ECHO)

    def expect(self, part):
        poll(lambda: part in self.text, lambda: f"{part!r} in {self.text!r}")

    def type(self, keys):
        os.write(self._near, keys.encode())

    def wait(self, expect=0):
        """All that it wrote. expect is the exit code, or minus a signal's number."""
        poll(lambda: (self.text, self._popen.poll())[1] is not None, lambda: repr(self.text))
        assert self._popen.returncode == expect, f"exit {self._popen.returncode}: {self.text!r}"
        return self.text
