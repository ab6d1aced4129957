"""What a parent and its child process both need: to die together, and to look at memory often enough."""

import os
import sys

_GROWTH = 4 << 30  # bytes a second; no process fills memory much faster
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.001, 0.02


def die_with(pipe: int) -> None:
    """Have Linux end this process when the other end of a pipe closes, even in the midst of native code.

    Nobody writes to the pipe, and only the parent holds that end. Other systems ignore the signal.
    """
    if sys.platform == "linux":
        import fcntl
        import signal

        signal.signal(signal.SIGIO, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGIO])
        fcntl.fcntl(pipe, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)


def pause_for(room: float) -> float:
    """The seconds for which a process that may take `room` more bytes can go unwatched."""
    return min(_LONGEST_PAUSE, max(_SHORTEST_PAUSE, room / _GROWTH))
