"""A relay in front of a test server, for faults of the network that no server can be made to show."""

import contextlib
import socket
import threading

from .tap import cleanups


class Link:
    """One connection through the relay."""

    def __init__(self, client, server):
        self.client, self.server = client, server
        self.held = False  # the server's end stays open, whatever becomes of the client's

    def cut(self):
        for end in [self.client] + [self.server] * (not self.held):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


class Proxy:
    """up(link, data) and down(link, data) see what passes, and return what is to be passed on."""

    def __init__(self, database, up=None, down=None):
        self._port, self._filters = database.server.port, (up, down)
        self._listener = socket.create_server(("127.0.0.1", 0))
        url = f"mysql://root@127.0.0.1:{self._listener.getsockname()[1]}/{database.name}"
        self.endpoint = {"url": url, "ssl_mode": "disabled"}
        cleanups.append(lambda: self._listener.shutdown(socket.SHUT_RDWR))
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                link = Link(self._listener.accept()[0],
                            socket.create_connection(("127.0.0.1", self._port)))
                ways = [(link.client, link.server), (link.server, link.client)]
                for ends, change in zip(ways, self._filters):
                    ends[1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._relay, args=(link, *ends, change), daemon=True).start()

    @staticmethod
    def _relay(link, origin, destination, change):
        with contextlib.suppress(OSError):
            while data := origin.recv(1 << 16):
                destination.sendall(change(link, data) if change else data)
        link.cut()
