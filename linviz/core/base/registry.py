"""Families of interchangeable classes (models, losses, optimizers, panels and so on), known by name."""

import importlib
import inspect
import pkgutil
import threading
from collections.abc import Iterator, Mapping
from operator import attrgetter
from typing import Any, ClassVar, Generic, TypeVar

from linviz.core.base.errors import InputError
from linviz.core.base.settings import Settings
from linviz.core.base.text import no_such

# Members with this rank or a higher one are the user's own.
OWN_RANK = 1000


class Named:
    """One of a family. A subclass joins its family's registry by setting `name`."""

    family: ClassVar["Registry[Any]"]
    name: ClassVar[str]
    title: ClassVar[str]
    # Whether it is among the choices. One that is not can still stand in a scene.
    offered: ClassVar[bool] = True
    # Position in lists; each hundred is a group.
    rank: ClassVar[int] = OWN_RANK

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "name" in vars(cls):
            if "title" not in vars(cls):
                cls.title = cls.name
            cls.family.add(cls)

    @classmethod
    def group(cls) -> str:
        groups = cls.family.groups
        position = cls.rank // 100
        if position < len(groups):
            return groups[position]
        return "Your own" if groups else ""

    @classmethod
    def built_in(cls) -> bool:
        """Else it is the user's own, and nothing is assumed about how it treats its arguments or its state."""
        return cls.__module__.startswith("linviz.")

    @classmethod
    def summary(cls) -> str:
        """The first paragraph of the docstring."""
        return inspect.cleandoc(cls.__doc__ or cls.title).partition("\n\n")[0].replace("\n", " ")


class Member(Settings, Named):
    """One of a family whose members have settings, and are saved in scenes."""

    def as_dict(self) -> dict[str, Any]:
        return {"name": self.name, **self.model_dump(mode="json")}


N = TypeVar("N", bound=Named)
M = TypeVar("M", bound=Member)


_OFFERED, _RANK = attrgetter("offered"), attrgetter("rank")


class Registry(Generic[N]):
    def __init__(self, kind: str, package: str | None = None, groups: tuple[str, ...] = ()) -> None:
        """Every module of `package` is imported when the family is first asked for, so a new file is a new member."""
        self.kind = kind
        self.groups = groups
        self._package = package
        # A second thread must not see half a family.
        self._discovering = threading.RLock()
        self._members: dict[str, type[N]] = {}

    def add(self, member: type[N]) -> None:
        if member.rank >= OWN_RANK:
            # The built-in members come first, so that the user's own replaces one of the same name.
            self._discover()
        self._members[member.name] = member

    @property
    def members(self) -> dict[str, type[N]]:
        self._discover()
        return self._members

    @members.setter
    def members(self, members: dict[str, type[N]]) -> None:
        self._members = members

    def _discover(self) -> None:
        with self._discovering:
            package = self._package
            self._package = None
            if package is not None:
                for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
                    importlib.import_module(module.name)

    def __iter__(self) -> Iterator[type[N]]:
        return iter(sorted(filter(_OFFERED, self.members.values()), key=_RANK))

    def __getitem__(self, name: str) -> type[N]:
        if name not in self.members:
            raise InputError(no_such(self.kind, name, [member.name for member in self]))
        return self.members[name]

    def parse(self: "Registry[M]", given: Any) -> M:
        """A member from `name:key=value,...`, from `{"name": ..., key: value}`, from its class, or itself."""
        if isinstance(given, type) and issubclass(given, Member):
            given = given()
        if isinstance(given, Member) and given.family is self:
            return given  # type: ignore[return-value]
        if isinstance(given, str):
            name, _, rest = given.partition(":")
            values = {key.replace("-", "_"): value for key, value in assignments(rest).items()}
        elif isinstance(given, Mapping):
            values = dict(given)
            name = str(values.pop("name", ""))
        else:
            raise InputError(f"Give the {self.kind} by name, not as “{given!s:.40}”.")
        name = name.strip()
        # A title's other name, as in "L1 (lasso)", will do too.
        known_as = [] if name in self.members else [each.name for each in self if f"({name})" in each.title]
        member = self[known_as[0] if len(known_as) == 1 else name]
        try:
            return member.make(values)
        except InputError as error:
            raise InputError(f"{member.name}: {error}") from None


def assignments(text: str) -> dict[str, str]:
    """`a=1,b=2` as a dictionary."""
    found: dict[str, str] = {}
    for part in filter(str.strip, text.replace("−", "-").split(",")):
        key, equals, value = (piece.strip() for piece in part.partition("="))
        if not (key and equals and value):
            raise InputError(f"“{part.strip()}” in “{text}” is not of the form name=value.")
        if key in found:
            raise InputError(f"“{key}” is given twice in “{text}”.")
        found[key] = value
    return found
