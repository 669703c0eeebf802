"""How many cores this process may use."""

from functools import cache


@cache
def cores() -> int:
    """Unlike `os.cpu_count`, it heeds a container's quota."""
    import joblib  # slow to import

    return int(joblib.cpu_count())
