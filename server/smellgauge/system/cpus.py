"""Counts the CPUs that this process may use."""

import os
from contextlib import suppress
from math import ceil
from pathlib import Path

_CGROUP_DIRECTORY = Path("/sys/fs/cgroup")
# The files that hold the quota and the period, in cgroup v2 and v1.
_QUOTA_FILES = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))


def count_available_cpus(cgroup_directory: Path = _CGROUP_DIRECTORY) -> int:
    """Return the CPU count of the affinity mask, capped by the container's CPU quota."""
    count = os.process_cpu_count() or 1
    for names in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # no such file, or the quota is "max"
            fields = b" ".join((cgroup_directory / name).read_bytes() for name in names).split()
            quota, period = map(int, fields)
            if quota > 0:
                return min(count, ceil(quota / period))
    return count
