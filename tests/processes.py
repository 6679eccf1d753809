import subprocess
import sys

from benchmarks.support import NOW


def in_another_process(home, code):
    """Starts `code` with `app` open on the same home."""
    start = f"import os, datetime; from ledgerly import *; app = Ledgerly({str(home)!r}, clock=lambda: {NOW!r})\n"
    return subprocess.Popen([sys.executable, "-c", start + code], stderr=subprocess.PIPE, text=True)
