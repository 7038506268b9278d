"""`python -m tests.benchmarks [PART ...]`

Prints each figure beside its baseline, measured in the same run. The window's figures need a display.
"""

import importlib
import sys

PARTS = (
    "surface",
    "steps",
    "large",
    "table",
    "export",
    "launch",
    "window",
    "lectures",
    "evaluation",
    "network",
    "page",
    "memory",
    "members",
    "wide",
)

for name in sys.argv[1:] or PARTS:
    print(f"\n{name}")
    importlib.import_module(f"tests.benchmarks.{name}").main()
