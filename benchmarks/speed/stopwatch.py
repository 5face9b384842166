"""Runs a command, then prints its seconds, peak megabytes and CPU seconds.

It is a small process of its own because Linux counts a parent's memory in its child's peak.
"""

import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    started = time.perf_counter()
    status = subprocess.call(sys.argv[1:])
    seconds, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    print("\n", seconds, used.ru_maxrss / 1000, used.ru_utime + used.ru_stime)
    sys.exit(status)
