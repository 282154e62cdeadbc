"""A transect-cli that runs until it is stopped."""
import os
import signal
import subprocess
import time
from contextlib import contextmanager

from support import CLI, parse


class Running:
    def __init__(self, process, errors):
        self.process, self.errors = process, errors

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert self.process.poll() is None and time.monotonic() < deadline, self.said()
            time.sleep(0.005)

    def said(self):
        return self.errors.read_text()

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        assert self.process.wait(60) == 0, self.said()


@contextmanager
def running(folder, *arguments, env=None):
    """Its standard output goes to `folder`/stdout."""
    with open(folder / "stdout", "wb") as out, open(folder / "stderr", "wb") as errors:
        process = subprocess.Popen([CLI, *map(str, arguments)], stdout=out, stderr=errors,
                                   env={**os.environ, **(env or {})}, start_new_session=True)
    try:
        yield Running(process, folder / "stderr")
    finally:
        process.kill()
        process.wait()


def rows_in(path):
    """The rows that have been written whole so far."""
    data = path.read_bytes() if path.exists() else b""
    return parse(data[:data.rfind(b"\n") + 1])
