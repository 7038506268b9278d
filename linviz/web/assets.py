"""The front end's files."""

import re
from pathlib import Path

from linviz.panels.drawing.measure import FONTS

FRONT = Path(__file__).parent / "front"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)


def script(name: str) -> str:
    """A module after those that it imports, as one script. Each is imported by one other only."""
    text = (FRONT / name).read_text(encoding="utf-8")
    return _IMPORT.sub(lambda found: script(found[1]), re.sub(r"^export (?!default)", "", text, flags=re.MULTILINE))


def fonts() -> dict[str, bytes]:
    """By their weights."""
    return {"normal": (FONTS / "DejaVuSans.ttf").read_bytes(), "bold": (FONTS / "DejaVuSans-Bold.ttf").read_bytes()}
