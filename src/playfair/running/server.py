"""The process that imports libraries once, and forks a worker for each run.

It never runs the project's code and starts no thread. It ends, with its workers, when the parent's
end of the control socket closes, however that comes about.
"""

import gc
import json
import os
import select
import shutil
import signal
import socket
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from playfair.base.processes import die_when_closed, kill_tree
from playfair.base.typed_json import checked
from playfair.running import worker
from playfair.running.exchange import Exchange
from playfair.running.job import Conditions
from playfair.running.preloading import Preloader


def main() -> NoReturn:
    server = Server()
    try:
        server.serve()
    except Exception:
        traceback.print_exc()
    else:
        shutil.rmtree(sys.argv[1], ignore_errors=True)
    os._exit(0)


class Server:
    def __init__(self) -> None:
        self._control = socket.socket(fileno=os.dup(0))
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self._preloader = Preloader(Path.cwd())
        checked({}, Conditions)  # msgspec studies a type on first use: here, not in each worker.
        # By process id: where to send the exit status, and a pipe whose closing kills the worker.
        self._workers: dict[int, tuple[socket.socket, int]] = {}
        self._woken, self._wake = socket.socketpair()
        self._wake.setblocking(False)
        signal.set_wakeup_fd(self._wake.fileno())
        signal.signal(signal.SIGCHLD, lambda *_: None)

    def serve(self) -> None:
        while True:
            ready, _, _ = select.select([self._control, self._woken], [], [])
            if self._woken in ready:
                self._woken.recv(4096)
                self._reap()
            if self._control in ready and not self._accept():
                break
        for pid in self._workers:
            kill_tree(pid)
            os.waitpid(pid, 0)

    def _accept(self) -> bool:
        _, descriptors, _, _ = socket.recv_fds(self._control, 1, 1)
        if not descriptors:
            return False
        line = socket.socket(fileno=descriptors[0])
        with line.makefile("rb") as file:
            text = file.readline()
        if not text.endswith(b"\n"):
            return False
        request = json.loads(text)
        self._preloader.load(request["modules"])
        if request["folder"] is None:
            line.close()
            only = request["only"]
            self._preloader.load_if_used(only) if only else self._preloader.load_for_project()
        else:
            exchange = Exchange(Path(request["folder"]))
            self._preloader.load_for(exchange.job())
            self._fork(exchange, line)
        return True

    def _fork(self, exchange: Exchange, line: socket.socket) -> None:
        lifeline, held_end = os.pipe()
        gc.freeze()
        pid = os.fork()
        if pid == 0:
            try:
                os.setpgid(0, 0)
                line.close()
                os.close(held_end)
                self._forget_serving()
                die_when_closed(lifeline, -os.getpid())  # should the server itself be killed
                worker.work(exchange)
            finally:
                os._exit(1)
        with suppress(OSError):
            os.setpgid(pid, pid)
        os.close(lifeline)
        self._workers[pid] = line, held_end
        _send(line, pid)

    def _forget_serving(self) -> None:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for each in (self._control, self._wake, self._woken):
            each.close()
        for line, held_end in self._workers.values():
            line.close()
            os.close(held_end)

    def _reap(self) -> None:
        for pid in list(self._workers):
            ended, status = os.waitpid(pid, os.WNOHANG)
            if ended:
                kill_tree(pid)
                line, held_end = self._workers.pop(pid)
                _send(line, os.waitstatus_to_exitcode(status))
                line.close()
                os.close(held_end)


def _send(line: socket.socket, number: int) -> None:
    with suppress(OSError):
        line.sendall(number.to_bytes(4, signed=True))
