"""Who uses the processor's cores: linviz for a pass over a large table, and numpy's matrix routines never."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# A page has no other threads, and more than four would mostly queue for the interpreter.
THREADS = 1 if sys.platform == "emscripten" else min(os.cpu_count() or 1, 4)
# The limit is one for the whole process, and only the thread that has set it can lift it.
_limiting = threading.Lock()


@contextmanager
def serial_algebra() -> Iterator[None]:
    """Inside, the matrix routines start no threads of their own.

    Theirs spin while they wait. That takes the cores from ours, and on a busy machine makes the factorization of a
    small matrix a hundred times slower. If another thread forks meanwhile, as Qt may at launch, they never finish.
    """
    if THREADS == 1 or not _limiting.acquire(blocking=False):
        yield
        return
    try:
        with _libraries().limit(limits=1):
            yield
    finally:
        _limiting.release()


@cache
def _libraries() -> Any:
    # Imported late, since a page goes without it.
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def side_by_side(function: Callable[[T], R], parts: Sequence[T]) -> list[R]:
    """`function` of each part, in order. It must be safe to call from several threads at once. None outlives this."""
    share = -(-len(parts) // THREADS)
    own, *others = (parts[first : first + share] for first in range(0, len(parts), share))

    def work(some: Sequence[T]) -> list[R]:
        return [function(part) for part in some]

    if not others:
        return work(own)
    from concurrent.futures import ThreadPoolExecutor

    with serial_algebra(), ThreadPoolExecutor(len(others)) as helpers:
        # The context carries numpy's error state.
        due = [helpers.submit(copy_context().run, work, each) for each in others]
        return [*work(own), *(result for future in due for result in future.result())]
