"""Ending processes, on any system."""

import os
import select
import signal
import subprocess
import sys
from contextlib import suppress

EXTENDED_LIMITS, KILL_ON_JOB_CLOSE, BREAKAWAY_OK = 9, 0x2000, 0x800  # from winnt.h


def kill_tree(pid: int) -> None:
    """End a process that leads its own group, and all that it started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def die_when_closed(lifeline: int, victim: int) -> None:
    """Have Linux send SIGIO to a process, or to a group if `victim` is negative, when the other end
    of a pipe closes. That ends it even deep inside compiled code. A write would too."""
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(lifeline, fcntl.F_SETOWN, victim)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        poll = select.poll()
        poll.register(lifeline, select.POLLHUP)
        if poll.poll(0):  # It has closed already.
            os.kill(victim, signal.SIGIO)


def tie_descendants_to_this_process() -> None:
    """On Windows, have all that this process starts end when it does, however it ends.

    `kill_tree` cannot find them there once their parent has gone. A job object can.
    """
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))  # open until the process ends
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only LimitFlags is set.
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))()
        limits[4] = KILL_ON_JOB_CLOSE | BREAKAWAY_OK
        kernel.SetInformationJobObject(job, EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess()))
