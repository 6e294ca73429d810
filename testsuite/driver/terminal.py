"""Runs a command on a pseudo-terminal."""

import errno
import fcntl
import os
import pty
import struct
import subprocess
import termios

from harness import PATIENCE_SECONDS

WIDTH = 72


def on_terminal(test, command, typed="", **variables):
    """Returns the exit status, and all that the terminal was sent."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, WIDTH, 0, 0))
    process = subprocess.Popen(["timeout", str(PATIENCE_SECONDS), "setsid", "-wc", *command],
                               cwd=test.folder, stdin=theirs, stdout=theirs, stderr=theirs,
                               env={**test.environment, "TERM": "xterm", **variables})
    os.close(theirs)
    os.write(ours, typed.encode())
    shown = b""
    try:
        while chunk := os.read(ours, 1 << 16):
            shown += chunk
    except OSError as error:
        if error.errno != errno.EIO:
            raise
    os.close(ours)
    return process.wait(), shown.decode(errors="replace").replace("\r\n", "\n")
