"""A home for Qt when the first call for it does not come from the main thread.

Qt must be ended by the thread that started it. The caller's thread is gone by then, and the main thread crashes in
the attempt. So Qt starts on a thread that lasts as long as the process.
"""

import atexit
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication


def start_on_own_thread(create: Callable[[], "QApplication"]) -> "QApplication":
    started: Future[QApplication] = Future()
    exiting = threading.Event()

    def host() -> None:
        try:
            application = create()
        except Exception as error:
            started.set_exception(error)
            return
        started.set_result(application)
        exiting.wait()
        application.shutdown()

    def end() -> None:
        exiting.set()
        thread.join()

    # Python waits for every other kind of thread before it calls `end`.
    thread = threading.Thread(target=host, name="linviz Qt", daemon=True)
    thread.start()
    # The last to be registered runs first, so this comes before the binding's own clearing up.
    atexit.register(end)
    return started.result()
