"""Sparing the cost of asking the system for the same memory again and again."""


def keep_freed_memory() -> None:
    """glibc hands freed memory back at once, so that each page or image faults it in anew. Once it
    has freed a block this large, it keeps twice as much. The block itself is never touched."""
    bytes(16 << 20)
