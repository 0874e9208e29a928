"""A relay on loopback that adds delay, and limits the bandwidth towards the viewer.

It takes whatever the server sends and queues it without bound, like a router with a deep buffer:
the worst case for the picture's age, because TCP never pushes back.
"""

import contextlib
import math
import multiprocessing
import queue
import socket
import threading
import time

SEGMENT = 1460  # bytes


def _carry(source, sink, delay, bytes_per_second, free_bytes):
    line = queue.SimpleQueue()

    def deliver():
        with contextlib.suppress(OSError):
            for due, piece in iter(line.get, None):
                time.sleep(max(0, due - time.monotonic()))
                sink.sendall(piece)
            sink.shutdown(socket.SHUT_WR)

    threading.Thread(target=deliver, daemon=True).start()
    free_at = 0
    with contextlib.suppress(OSError):
        while piece := source.recv(SEGMENT if bytes_per_second < math.inf else 1 << 16):
            free_bytes -= len(piece)
            cost = len(piece) / bytes_per_second if free_bytes < 0 else 0
            free_at = max(free_at, time.monotonic()) + cost
            line.put((free_at + delay, piece))
    line.put(None)


def _relay(listener, port, round_trip, bytes_per_second, free_bytes):
    while True:
        viewer = listener.accept()[0]
        server = socket.create_connection(("127.0.0.1", port))
        for source, sink, rate in ((server, viewer, bytes_per_second), (viewer, server, math.inf)):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            arguments = (source, sink, round_trip / 2, rate, free_bytes)
            threading.Thread(target=_carry, args=arguments, daemon=True).start()


@contextlib.contextmanager
def slow_link(port, round_trip, bytes_per_second=math.inf, free_bytes=0):
    """Gives a port on loopback that leads to `port` over such a link.

    The first `free_bytes` pass at full speed.
    """
    with socket.create_server(("127.0.0.1", 0)) as listener:
        arguments = (listener, port, round_trip, bytes_per_second, free_bytes)
        process = multiprocessing.Process(target=_relay, args=arguments, daemon=True)
        process.start()
        try:
            yield listener.getsockname()[1]
        finally:
            process.kill()
            process.join()
