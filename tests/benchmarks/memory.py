"""Peak resident memory of fresh processes. Linux only. LINVIZ_PLAY_MINUTES sets how long the last one plays."""

import os
import tempfile
from pathlib import Path

from tests.benchmarks.table import write_table
from tests.benchmarks.timing import python

SCRIPT = """
import re, sys, linviz
from tests.benchmarks.driving import driving
def megabytes(field):
    return int(re.search(field + r":\\s+(\\d+)", open("/proc/self/status").read())[1]) // 1024
with driving(linviz.make_scene(sys.argv[1])) as driver:
    sizes, playback = [], driver.session.playback
    for _ in range(int(sys.argv[2])):
        playback.seek(0)
        playback.toggle()
        driver.wait(lambda: not playback.playing)
        driver.paints.clear()
        sizes.append(megabytes("VmRSS"))
    print(megabytes("VmHWM"), sizes[0], sizes[-1])
"""


def main():
    plays = round(10 * float(os.environ.get("LINVIZ_PLAY_MINUTES", 0.5)))
    peak, first, last = python("-c", SCRIPT, "optimizer-race", plays).split()
    print(f"  a lesson: peak {peak} MB (target 200); {first} MB after one play and {last} MB after {plays}")
    with tempfile.TemporaryDirectory() as folder:
        write_table(path := Path(folder) / "table.csv")
        print(f"  a million rows from CSV: peak {python('-c', SCRIPT, path, 1).split()[0]} MB (target 500)")
