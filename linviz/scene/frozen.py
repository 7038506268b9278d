"""A dictionary that cannot be changed, for the fields of a scene."""

from typing import Any, NoReturn


class FrozenDict(dict[Any, Any]):
    """A real dictionary, unlike a mapping proxy, so that it can be pickled and written as JSON."""

    def _refuse(self, *arguments: Any, **named: Any) -> NoReturn:
        raise TypeError("A scene cannot be changed in place. Make another, as in linviz.make_scene(scene, start=…).")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        # By default a copy is filled item by item, which this class refuses.
        return type(self), (dict(self),)
