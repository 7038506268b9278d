"""Which panels a scene has, and where they go."""

from collections.abc import Sequence

from linviz.panels.base.panel import PANELS, Panel
from linviz.panels.drawing.rect import Rect
from linviz.scene import Scene

GAP = 10
PanelKind = type[Panel]


def slots() -> dict[str, str]:
    """Everything that `--panel` can name, with its title."""
    return {kind.slot: kind.title for kind in PANELS}


def panel_kinds(scene: Scene, solids: bool = False, named: Sequence[str] = ()) -> list[PanelKind]:
    """One for each slot that the scene fills, or can fill and that is `named`. `solids` allows those in 3D."""
    brought = {slot for overlay in scene.active_overlays for slot in overlay.brings}
    displaced = {slot for overlay in scene.active_overlays for slot in overlay.displaces}
    chosen: dict[str, PanelKind] = {}
    for kind in PANELS:
        wanted = kind.slot not in displaced and (kind.slot in brought or not kind.on_request)
        wanted = wanted or (kind.slot in named and not kind.needs_overlay)
        possible = not kind.solid or (solids and kind.slot in scene.view.solid)
        if wanted and possible and kind.applies(scene):
            chosen.setdefault(kind.slot, kind)
    # A table closes the last row, whatever has been added.
    return sorted(chosen.values(), key=lambda kind: (not kind.large, kind.height_needed(0) is not None))


def solid_kinds() -> list[PanelKind]:
    return [kind for kind in PANELS if kind.solid]


def wants_solids(scene: Scene) -> bool:
    return bool(scene.view.solid) and any(kind.solid for kind in panel_kinds(scene, solids=True))


def arrange(kinds: Sequence[PanelKind], rect: Rect, runs: int) -> dict[PanelKind, Rect]:
    """The spaces side by side over rows of small panels; a lone space beside a column of them."""
    large = [kind for kind in kinds if kind.large]
    small = [kind for kind in kinds if not kind.large]
    plots = [kind for kind in small if kind.height_needed(runs) is None]
    table = max((kind.height_needed(runs) or 0 for kind in small), default=0) or 118 + 20 * runs
    if len(large) == 1 and plots and rect.width > rect.height:
        return _beside_a_column(large[0], small, rect, table + 30, runs)
    rows = [large, small[:2], small[2:]] if len(small) == 4 else [large, small[:-3], small[-3:]]
    rows = [row for row in rows if row]
    roomy = min(max(0.3 * rect.height, table + 20), 0.42 * rect.height)
    lower = 0.25 * rect.height if len(rows) == 3 else roomy
    if not plots:
        lower = min(lower, table - 8)
    upper = rect.height - lower * (len(rows) - 1)
    places: dict[PanelKind, Rect] = {}
    for row, strip in zip(rows, _down(rect, [upper if row is large else lower for row in rows]), strict=True):
        if large and row is not large and not plots:
            # Across the whole width, a run's name would be far from its numbers.
            strip = strip._replace(width=min(strip.width, max(strip.width / 2, 520)))
        places |= zip(row, _across(strip, _shares(row, rect, runs)), strict=True)
    return places


def _beside_a_column(
    space: PanelKind, small: list[PanelKind], rect: Rect, table: float, runs: int
) -> dict[PanelKind, Rect]:
    left, right = _across(rect, [1.45, 1])
    plot = (rect.height - table) / max(len(small) - 1, 1)
    heights = [plot if kind.height_needed(runs) is None else table for kind in small]
    return {space: left, **dict(zip(small, _down(right, heights), strict=True))}


def _shares(row: list[PanelKind], rect: Rect, runs: int) -> list[float]:
    tables = [kind.height_needed(runs) is not None for kind in row]
    if len(row) != 2 or not any(tables):
        return [kind.share for kind in row]
    # Beside a single plot, a table takes half the row, and more only where half is too narrow for its columns.
    return [max(1.0, 480 / max(rect.width - 440, 200)) if is_table else 1.1 for is_table in tables]


def _across(rect: Rect, shares: Sequence[float]) -> list[Rect]:
    return [Rect(left, rect.top, width, rect.height) for left, width in _parts(rect.left, rect.width, shares)]


def _down(rect: Rect, shares: Sequence[float]) -> list[Rect]:
    return [Rect(rect.left, top, rect.width, height) for top, height in _parts(rect.top, rect.height, shares)]


def _parts(start: float, length: float, shares: Sequence[float]) -> list[tuple[float, float]]:
    """Where each part starts and how long it is, in whole pixels, with gaps between."""
    unit = (length - GAP * (len(shares) - 1)) / sum(shares)
    parts = []
    for share in shares:
        size = round(unit * share)
        parts.append((start, float(size)))
        start += size + GAP
    return parts
