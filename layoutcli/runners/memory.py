"""The most memory that this process has held."""

import sys


def peak_memory() -> int:
    """Resident bytes, or 0 where the system does not say."""
    try:
        # Preferred, because Linux's ru_maxrss starts from the parent's peak.
        with open("/proc/self/status", "rb") as status:
            return next(int(line.split()[1]) * 1024 for line in status if line.startswith(b"VmHWM"))
    except (OSError, StopIteration):
        if sys.platform == "win32":
            return 0
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
            1 if sys.platform == "darwin" else 1024
        )
