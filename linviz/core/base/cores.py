"""Spreading a pass over a large table across the processor's cores. numpy lets go of the interpreter as it works."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextvars import copy_context
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# A page has no others, and more than four would mostly queue for the interpreter.
THREADS = 1 if sys.platform == "emscripten" else min(os.cpu_count() or 1, 4)
# The limit on numpy's own threads is one for the whole process, so two passes must not set and restore it in turns.
_one_pass = threading.Lock()


def side_by_side(function: Callable[[T], R], parts: Sequence[T]) -> list[R]:
    """`function` of each part, in order. It must be safe to call from several threads at once. None outlives this."""
    share = -(-len(parts) // THREADS)
    own, *others = (parts[first : first + share] for first in range(0, len(parts), share))

    def work(some: Sequence[T]) -> list[R]:
        return [function(part) for part in some]

    if not others:
        return work(own)
    from concurrent.futures import ThreadPoolExecutor

    # The threads of numpy's matrix products would spin on the same cores, and leave no gain.
    with _one_pass, _libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(len(others)) as helpers:
        # The context carries numpy's error state.
        due = [helpers.submit(copy_context().run, work, each) for each in others]
        return [*work(own), *(result for future in due for result in future.result())]


@cache
def _libraries() -> Any:
    # Imported late, since a page has one thread and goes without it.
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
