"""Check of an allocation's size against physical memory before it is attempted."""

lazy import psutil

from rparity.errors import LimitError

# Smaller allocations are not checked, which avoids importing psutil.
_MIN_CHECKED_BYTES = 2**28


def check_memory(element_count: float, description: str, element_size: int = 8) -> None:
    """Raise LimitError if the allocation would exceed the machine's physical memory."""
    required_bytes = element_count * element_size
    if required_bytes < _MIN_CHECKED_BYTES:
        return
    if required_bytes > (total_bytes := psutil.virtual_memory().total):
        raise LimitError(
            f"{description} would need {required_bytes / 2**30:,.1f} GiB, "
            f"and this machine has {total_bytes / 2**30:,.1f} GiB"
        )
