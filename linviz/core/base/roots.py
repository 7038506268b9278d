"""Finding the bottom along a line."""

import math
from collections.abc import Callable


def downhill_root(slope: Callable[[float], float], start: float, stride: float, tolerance: float = 1e-10) -> float:
    """Walk downhill from `start`, in doubling strides, to where `slope` is within `tolerance` of its first size.

    The slope may jump, and it may only fade (as the log loss does on separable data) rather than change its sign.
    """
    first = slope(start)
    if not first or not math.isfinite(first):
        return start
    low = start
    at_low = 1.0
    for _ in range(200):
        high = low - math.copysign(stride, first)
        at_high = slope(high) / first
        if abs(at_high) <= tolerance:
            return high
        if not at_high > 0:
            break
        low = high
        at_low = at_high
        stride = 2 * stride
    else:
        return low
    # False position is fast on a smooth slope; every other trial bisects, which is sure on a jumping one.
    for trial in range(120):
        share = at_low / (at_low - at_high) if trial % 2 == 0 and math.isfinite(at_high) else 0.5
        middle = low + share * (high - low)
        at_middle = slope(middle) / first
        if abs(at_middle) <= tolerance or abs(high - low) <= 1e-14 * abs(middle):
            return middle
        if at_middle > 0:
            low = middle
            at_low = at_middle
        else:
            high = middle
            at_high = at_middle
    return low
