"""Where the tiles of a neighbourhood go: in a ring around the diagram."""

from linviz.panels.drawing.rect import Rect

# The ring's width in pixels, whatever the tiles' size, so that the diagram holds still.
BAND = 40
# From the roomiest on: the pitch of the ring's places, and how many tiles each holds along a side.
_GRAINS = ((40, 1), (32, 1), (25, 1), (40, 2), (40, 3))


def ring(room: Rect, count: int) -> list[Rect]:
    """Clockwise from the top left corner: so many tiles, or as many as there is room for."""
    for pitch, parts in _GRAINS:
        places = _around(room, pitch)
        if len(places) * parts**2 >= count:
            break
    filled = min(len(places), -(-count // parts**2))
    side = pitch / parts
    tiles = [
        Rect(place.left + across * side, place.top + down * side, side, side).grown(-1.5 / parts)
        for place in (places[at * len(places) // filled] for at in range(filled))
        for across in range(parts)
        for down in range(parts)
    ]
    return tiles[:count]


def _around(room: Rect, pitch: float) -> list[Rect]:
    columns = max(int(room.width // pitch), 2)
    rows = max(int(room.height // pitch), 2)
    cells = [
        *((column, 0) for column in range(columns - 1)),
        *((columns - 1, row) for row in range(rows - 1)),
        *((column, rows - 1) for column in range(columns - 1, 0, -1)),
        *((0, row) for row in range(rows - 1, 0, -1)),
    ]
    across = (room.width - pitch) / (columns - 1)
    down = (room.height - pitch) / (rows - 1)
    return [Rect(room.left + column * across, room.top + row * down, pitch, pitch) for column, row in cells]
