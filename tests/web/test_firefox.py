"""The page in Firefox, through WebDriver BiDi."""

import base64
import itertools
import json
import shutil
import subprocess
import time

import pytest
import websocket
from pytest import approx

import linviz
from tests.web.browser import Reader
from tests.web.test_page import exported, line, same_numbers

FIREFOX = shutil.which("firefox") or shutil.which("firefox-esr")


@pytest.fixture
def call(tmp_path):
    """Sends a command about the one tab, and gives its result."""
    (profile := tmp_path / "profile").mkdir()
    options = ["--headless", "--offline", "--remote-debugging-port=0", "--profile", profile]
    process = subprocess.Popen([FIREFOX, *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    numbers = itertools.count()

    def send(method, **given):
        socket.send(json.dumps({"id": next(numbers), "method": method, "params": given}))
        reply = json.loads(socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    try:
        deadline, address = time.monotonic() + 60, profile / "WebDriverBiDiServer.json"
        while not (address.exists() and address.read_text()):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        port = json.loads(address.read_text())["ws_port"]
        socket = websocket.create_connection(f"ws://127.0.0.1:{port}/session", timeout=60, suppress_origin=True)
        send("session.new", capabilities={})
        tab = send("browsingContext.create", type="tab")["context"]
        yield lambda method, **given: send(method, context=tab, target={"context": tab}, **given)
        socket.close()
    finally:
        process.terminate()
        process.wait()


@pytest.mark.skipif(FIREFOX is None, reason="needs Firefox")
def test_the_page_opens_plays_is_dragged_and_solved(call, tmp_path):
    class InFirefox(Reader):
        def js(self, code):
            script = (
                f"(async () => {{ const front = linviz.front; return JSON.stringify((await ({code})) ?? null) }})()"
            )
            return json.loads(call("script.evaluate", expression=script, awaitPromise=True)["result"]["value"])

    def act(kind, *actions):
        call("input.performActions", actions=[{"type": kind, "id": kind, "actions": actions}])
        reader.settle()

    def press(*keys):
        act("key", *({"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")))

    def move_to(point):
        x, y = reader.pixel(scene, "model", point)
        return {"type": "pointerMove", "x": round(x), "y": round(y)}

    scene = line(exercise={"goal": "J < 0.6", "within": 0, "free": "start"})
    call("browsingContext.setViewport", viewport={"width": 1366, "height": 768})
    call("browsingContext.navigate", url=exported(scene, tmp_path).as_uri(), wait="complete")
    reader = InFirefox(None)
    reader.js("linviz.ready")
    same_numbers(reader.report, linviz.run(scene).report())
    press(*"]]] ")
    while reader.js("front.state.playing"):
        time.sleep(0.1)
    reader.settle()
    assert "Not yet" in reader.spoken and "Step 6 of 6" in reader.spoken
    press("\ue011")  # Home
    down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
    act("pointer", move_to((0, 1)), down, move_to((0.4, 1)), move_to((0.8, 1.5)), up)
    assert "Reached" in reader.spoken and reader.report["runs"][0]["theta"] == approx({"w1": 0.8, "b": 1.5}, abs=0.05)
    (tmp_path / "firefox.png").write_bytes(base64.b64decode(call("browsingContext.captureScreenshot")["data"]))
