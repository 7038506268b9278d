"""What runs first inside a page's worker."""

import gc
import json
from collections.abc import Callable

import numpy as np

from linviz.files.resources import RESOURCES
from linviz.files.scene_file import parse_lesson
from linviz.session.document import Document
from linviz.web.bridge import Bridge
from linviz.web.header import Look
from linviz.web.widths import WIDTHS_FILE, TableMeasure


def start(content: str) -> Callable[[str], tuple[str, bytes]]:
    """From what `page.py` has put into the page, to the bridge's `exchange`."""
    given = json.loads(content)
    measure = TableMeasure(np.fromfile(RESOURCES / WIDTHS_FILE, "<f4").reshape(2, -1))
    lesson = parse_lesson(given["lesson"], "The page's lesson")
    bridge = Bridge(Document(lesson), measure, Look.make(given["look"]))
    # The collector was off during the imports, and need never look at what they made.
    gc.freeze()
    gc.enable()
    return bridge.exchange
