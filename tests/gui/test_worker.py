"""The background thread, driven by work that waits for the test, so that nothing depends on how fast either is."""

import threading
import time

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

import linviz
from tests.panels import drawing

# Seconds after which a test gives up waiting.
PATIENCE = 10


class Listener:
    """Hands out work, and notes each callback as (name, kind, value)."""

    def __init__(self, worker):
        self.worker, self.heard, self.threads = worker, [], set()

    def submit(self, name, work, kinds=("done", "failed"), slot="slot"):
        def callback(kind):
            return lambda value: (self.heard.append((name, kind, value)), self.threads.add(threading.current_thread()))

        self.worker.submit(slot, work, **{kind: callback(kind) for kind in kinds})

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "timed out"
            QApplication.processEvents()
            time.sleep(0.001)

    def settle(self):
        self.until(lambda: self.worker.idle)
        QApplication.processEvents()
        return self.heard

    def wait_until_posted(self):
        """Lets the worker finish the turn that it is on, and take one more of each task. Nothing is delivered."""
        self.submit("marker", (marker := Endless()).work(), slot="marker")
        assert marker.started.wait(PATIENCE)
        self.worker.cancel("marker")
        assert marker.closed.wait(PATIENCE)


class Endless:
    """Work that goes on until it is released or dropped."""

    def __init__(self):
        self.started, self.released, self.closed = threading.Event(), threading.Event(), threading.Event()

    def work(self, news=None):
        try:
            self.started.set()
            while not self.released.wait(0.001):
                yield news
            return "released"
        finally:
            self.closed.set()


def giving(value):
    yield from ()
    return value


def raising(error):
    yield from ()
    raise error


@pytest.fixture
def listen(monkeypatch):
    workers = []

    def listen(preview_period=0.0):
        workers.append(drawing.worker(monkeypatch, preview_period))
        return Listener(workers[-1])

    yield listen
    for worker in workers:
        worker.stop()


@pytest.fixture
def listener(listen):
    return listen()


def test_work_runs_on_another_thread_and_its_result_arrives_on_this_one(listener):
    def work():
        yield
        return threading.current_thread()

    listener.submit("a", work())
    ((_, kind, thread),) = listener.settle()
    assert kind == "done" and thread is not threading.current_thread()
    assert listener.threads == {threading.current_thread()}


def test_new_work_replaces_the_old_in_its_slot_which_cleans_up(listener):
    listener.submit("old", (old := Endless()).work())
    assert old.started.wait(PATIENCE)
    listener.submit("new", giving(2))
    assert listener.settle() == [("new", "done", 2)] and old.closed.is_set()


def test_what_replaced_work_has_already_posted_still_arrives(listener):
    listener.submit("old", giving(1))
    listener.wait_until_posted()
    listener.submit("new", Endless().work())
    listener.until(lambda: listener.heard)
    assert listener.heard == [("old", "done", 1)]


def test_long_work_does_not_hold_up_another_slot(listener):
    listener.submit("long", (long := Endless()).work())
    listener.submit("short", giving(1), slot="other")
    listener.until(lambda: listener.heard)
    assert not listener.worker.idle
    long.released.set()
    assert listener.settle() == [("short", "done", 1), ("long", "done", "released")]


def test_cancelled_work_cleans_up_and_its_slot_can_be_used_again(listener):
    listener.submit("old", (old := Endless()).work())
    assert old.started.wait(PATIENCE)
    listener.worker.cancel("slot")
    assert listener.settle() == [] and old.closed.is_set()
    listener.submit("new", giving(2))
    assert listener.settle() == [("new", "done", 2)]


def test_cancelling_takes_back_a_result_that_was_waiting(listener):
    listener.submit("a", giving(1))
    listener.wait_until_posted()
    listener.worker.cancel("slot")
    assert listener.settle() == []


def test_work_that_is_cancelled_in_its_last_turn_is_not_heard_of(listener):
    inside, cancelled = threading.Event(), threading.Event()

    def work():
        inside.set()
        return (yield from giving(cancelled.wait(PATIENCE)))

    listener.submit("a", work())
    assert inside.wait(PATIENCE)
    listener.worker.cancel("slot")
    cancelled.set()
    assert listener.settle() == []


def test_a_callback_can_cancel_another_slots_waiting_result(listener):
    listener.worker.submit("first", giving(1), lambda _: listener.worker.cancel("slot"), pytest.fail)
    listener.submit("second", giving(2))
    listener.wait_until_posted()
    assert listener.settle() == []


@pytest.mark.parametrize(
    ("kind", "news", "value"), [("preview", "so far", "so far"), ("progress", drawing.progress(0.25), 0.25)]
)
def test_news_arrives_on_this_thread_before_the_result(listener, kind, news, value):
    listener.submit("a", (long := Endless()).work(news), ("done", "failed", kind))
    listener.until(lambda: len(listener.heard) > 1)
    long.released.set()
    *before, last = listener.settle()
    assert set(before) == {("a", kind, value)} and last == ("a", "done", "released")
    assert listener.threads == {threading.current_thread()}


def test_after_a_preview_the_next_waits_for_its_period(listen):
    # The first is due at once, since the clock has run for longer than that.
    listener = listen(preview_period=time.perf_counter() / 2)
    listener.submit("a", Endless().work("so far"), ("done", "failed", "preview"))
    for _ in range(3):
        listener.wait_until_posted()
        QApplication.processEvents()
    assert listener.heard == [("a", "preview", "so far")]


def test_a_busy_window_gets_one_event_and_the_newest_news(listener):
    class Counter(QObject):
        events = 0

        def eventFilter(self, watched, event):
            self.events += event.type() == QEvent.Type.MetaCall
            return False

    listener.worker.installEventFilter(counter := Counter())
    listener.submit("a", (long := Endless()).work("so far"), ("done", "failed", "preview"))
    for _ in range(5):
        listener.wait_until_posted()
    long.released.set()
    assert long.closed.wait(PATIENCE)
    listener.wait_until_posted()
    assert listener.settle() == [("a", "done", "released")] and counter.events == 1


def test_a_failure_is_reported_once_on_this_thread_and_the_worker_goes_on(listener):
    listener.submit("a", raising(error := ValueError("no")))
    assert listener.settle() == [("a", "failed", error)] and listener.threads == {threading.current_thread()}
    listener.submit("b", giving(2))
    assert listener.settle()[1:] == [("b", "done", 2)]


def test_a_failure_while_cleaning_up_is_logged_and_the_worker_goes_on(listener, caplog):
    def work():
        try:
            yield from old.work()
        finally:
            raise OSError("disk full")

    old = Endless()
    listener.submit("old", work())
    assert old.started.wait(PATIENCE)
    listener.submit("new", giving(2))
    assert listener.settle() == [("new", "done", 2)] and "disk full" in caplog.text


def test_stopping_waits_for_the_clean_up_and_ends_the_thread(listen):
    threads, listener = set(threading.enumerate()), listen()
    listener.submit("waiting", giving(1), slot="other")
    listener.submit("long", (long := Endless()).work())
    listener.wait_until_posted()
    listener.worker.stop()
    assert long.closed.is_set() and set(threading.enumerate()) <= threads
    listener.submit("late", giving(2))
    assert listener.settle() == []


def test_a_failure_that_arrives_after_the_next_edit_does_not_blank_the_window(open_window):
    user = open_window(linviz.make_scene([1e20, 2e20, 4e20], [1.5, 2, 3], steps=1))
    inside, released = threading.Event(), threading.Event()

    def in_the_way():
        inside.set()
        return (yield from giving(released.wait(PATIENCE)))

    # The powers are too large to compute. The worker posts that, and is then held up until the window has heard it.
    drawing.edit_without_waiting(user, degree=9)
    Listener(drawing.worker_of(user)).submit("in the way", in_the_way())
    assert inside.wait(PATIENCE)
    drawing.edit_without_waiting(user, degree=1)
    QApplication.processEvents()
    released.set()
    assert not drawing.is_blank(user)
    drawing.edit_without_waiting(user, degree=9)
    user.settle()
    assert drawing.is_blank(user)
