"""Which panels a scene has, and where they go."""

from collections.abc import Sequence

from linviz.core.base.errors import InputError
from linviz.panels.base.panel import PANELS, Panel
from linviz.panels.drawing.rect import Rect
from linviz.panels.variant_heading import HEIGHT as HEADING
from linviz.scene import Scene
from linviz.scene.edits import with_view
from linviz.scene.variants import variants
from linviz.scene.view import OVERLAYS

GAP = 10
PanelKind = type[Panel]


def slots() -> dict[str, str]:
    """Everything that `--panel` can name, with its title."""
    titles: dict[str, str] = {}
    for kind in PANELS:
        titles.setdefault(kind.slot, kind.title)
    return titles


def panel_kinds(scene: Scene, solids: bool = False) -> list[PanelKind]:
    """One for each slot that the scene can fill. `solids` allows those in 3D."""
    brought = _offered(scene)
    chosen: dict[str, PanelKind] = {}
    for kind in PANELS:
        possible = scene.may_show(kind) and (not kind.solid or (solids and kind.slot in scene.view.solid))
        if possible and (kind.slot in brought or not kind.needs_overlay) and kind.applies(scene):
            chosen.setdefault(kind.slot, kind)
    # A table closes the last row, whatever has been added.
    return sorted(chosen.values(), key=lambda kind: (not kind.large, kind.height_needed(0) is not None))


def shown_slots(scene: Scene) -> list[str]:
    """The one that is enlarged, or else the page's."""
    alone = scene.view.alone
    return [alone] if alone and any(kind.slot == alone for kind in panel_kinds(scene)) else page_slots(scene)


def page_slots(scene: Scene) -> list[str]:
    """Those that the page has chosen, or else the usual ones; and those that its overlays bring along."""
    possible = panel_kinds(scene)
    chosen = {kind.slot for kind in possible} & set(scene.view.panels)
    displaced = {slot for overlay in scene.active_overlays for slot in overlay.displaces}
    brought = _brought(scene)
    displaced |= {slot for kind in possible if kind.slot in brought for slot in kind.displaces}
    displaced -= {kind.slot for kind in possible if kind.holds_an_answer(scene)}
    wanted = (chosen or _usual_slots(scene, possible) - displaced) | brought
    return [kind.slot for kind in possible if kind.slot in wanted]


def needs_surface(scene: Scene, only: Sequence[str] = ()) -> bool:
    """Whether the panels in these slots, or else those that are shown, read the heatmap."""
    wanted = only or shown_slots(scene)
    return any(kind.reads_surface(scene) for kind in PANELS if kind.slot in wanted)


def with_panels_brought(scene: Scene, wanted: Sequence[str]) -> Scene:
    """With the overlays on that these panels need."""
    for slot in wanted:
        if slot not in [kind.slot for kind in panel_kinds(scene)]:
            bringing = [kind.name for kind in OVERLAYS if kind.switched and slot in kind.brings]
            scene = with_view(scene, overlays={*scene.view.overlays, *bringing[:1]})
    return scene


def with_panel_toggled(scene: Scene, slot: str) -> Scene:
    possible = panel_kinds(scene)
    usual = set(page_slots(with_view(scene, panels=()))) - _brought(scene)
    chosen = (set(page_slots(scene)) - _brought(scene)) ^ {slot}
    displaced = {other for kind in possible if kind.slot == slot for other in kind.displaces}
    chosen = chosen - displaced if slot in chosen else chosen | (displaced & usual)
    if not chosen:
        raise InputError("A page needs at least one panel.")
    ordered = [kind.slot for kind in possible if kind.slot in chosen]
    return with_view(scene, panels=() if chosen == usual else ordered, alone=None)


def _offered(scene: Scene) -> set[str]:
    return {slot for overlay in scene.active_overlays for slot in overlay.brings}


def _brought(scene: Scene) -> set[str]:
    brought = _offered(scene)
    if scene.vary is None:
        return brought
    # A column has room for one of them: the one that the page has chosen, or else the first.
    possible = [kind.slot for kind in panel_kinds(scene) if kind.slot in brought]
    return (brought & set(scene.view.panels)) or set(possible[:1])


def _usual_slots(scene: Scene, possible: Sequence[PanelKind]) -> set[str]:
    usual = {kind.slot for kind in possible if not kind.on_request and kind.worth_showing(scene)}
    if scene.vary is None:
        return usual
    # A column has room for two. Model space is one of them where it shows the whole of it.
    whole = all(0 < variant.dimensions <= 2 for variant in (scene, *variants(scene))) or scene.formula is not None
    moves = scene.steps > 1 and not all(run.optimizer.planned() in (0, 1) for run in scene.runs)
    ranked = [*(["model"] if whole else []), "feature", *(["curve"] if moves else [])]
    ranked = ["feature", "model"] if _brought(scene) else ranked
    return set([slot for slot in ranked if slot in usual][: 2 - len(_brought(scene))])


def solid_kinds() -> list[PanelKind]:
    """One for each slot that can be shown in 3D."""
    return list({kind.slot: kind for kind in PANELS if kind.solid}.values())


def wants_solids(scene: Scene) -> bool:
    return bool(scene.view.solid) and any(kind.solid for kind in panel_kinds(scene, solids=True))


def arrange(kinds: Sequence[PanelKind], rect: Rect, runs: int) -> dict[PanelKind, Rect]:
    """The spaces side by side over rows of small panels; a lone space beside a column of them."""
    large = [kind for kind in kinds if kind.large]
    small = [kind for kind in kinds if not kind.large]
    plots = [kind for kind in small if kind.height_needed(runs) is None]
    table = max((kind.height_needed(runs) or 0 for kind in small), default=0) or 118 + 20 * runs
    if len(large) == 1 and plots and rect.width > rect.height and sum(kind.roomy for kind in small) < 3:
        return _beside_a_column(large[0], small, rect, table + 30, runs)
    rows = [large, small[:2], small[2:]] if len(small) == 4 else [large, small[:-3], small[-3:]]
    rows = [row for row in rows if row]
    roomy = min(max(0.3 * rect.height, table + 20), 0.42 * rect.height)
    lower = 0.25 * rect.height if len(rows) == 3 else roomy
    if len(rows) == 2 and any(kind.roomy for kind in small):
        lower = 0.44 * rect.height
    if not plots:
        lower = min(lower, table - 8)
    lower = lower if large else rect.height
    upper = rect.height - lower * (len(rows) - 1)
    places: dict[PanelKind, Rect] = {}
    for row, strip in zip(rows, _down(rect, [upper if row is large else lower for row in rows]), strict=True):
        if large and row is not large and not plots:
            # Across the whole width, a run's name would be far from its numbers.
            strip = strip._replace(width=min(strip.width, max(strip.width / 2, 520)))
        places |= zip(row, _across(strip, _shares(row, rect, runs)), strict=True)
    return places


def stack(kinds: Sequence[PanelKind], left: float, top: float, width: float, runs: int) -> list[Rect]:
    """One below the other, for a screen that is narrow and scrolls."""
    places = []
    for kind in kinds:
        table = kind.height_needed(runs)
        height = table + 30 if table else round(width * (0.92 if kind.large or kind.roomy else 0.5))
        places.append(Rect(left, top, width, height))
        top += height + GAP
    return places


def arrange_columns(slots: Sequence[PanelKind], rect: Rect, columns: int, runs: int) -> list[list[Rect]]:
    """For each variant, the place of its heading and then those of its panels, from the top down."""
    fixed = [kind.height_needed(runs) for kind in slots]
    shares = [
        1.0 if kind.large or kind.roomy else 0.55 for kind, height in zip(slots, fixed, strict=True) if not height
    ]
    room = rect.height - HEADING - GAP * len(slots) - sum(filter(None, fixed))
    flexible = iter(max(room, 100) * share / sum(shares) for share in shares)
    heights = [HEADING, *(height or next(flexible) for height in fixed)]
    used = rect._replace(height=min(rect.height, sum(heights) + GAP * len(slots)))
    return [_down(column, heights) for column in _across(used, [1] * columns)]


def _beside_a_column(
    space: PanelKind, small: list[PanelKind], rect: Rect, table: float, runs: int
) -> dict[PanelKind, Rect]:
    left, right = _across(rect, [1, 1.1] if any(kind.roomy for kind in small) else [1.45, 1])
    plots = sum(kind.height_needed(runs) is None for kind in small)
    plot = (rect.height - table * (len(small) - plots)) / plots
    heights = [plot if kind.height_needed(runs) is None else table for kind in small]
    return {space: left, **dict(zip(small, _down(right, heights), strict=True))}


def _shares(row: list[PanelKind], rect: Rect, runs: int) -> list[float]:
    tables = [kind.height_needed(runs) is not None for kind in row]
    if len(row) != 2 or not any(tables) or any(kind.roomy for kind in row):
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
