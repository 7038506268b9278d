"""Families of interchangeable classes (losses, penalties, optimizers, generators), known by name."""

import importlib
import inspect
import pkgutil
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Generic, TypeVar

from linviz.core.errors import InputError
from linviz.core.settings import Settings
from linviz.core.wording import no_such


class Member(Settings):
    """One of a family. A subclass joins its family's registry by setting `name`."""

    family: ClassVar["Registry[Any]"]
    name: ClassVar[str]
    title: ClassVar[str]
    # Position in lists; each hundred is a group.
    rank: ClassVar[int] = 1000

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if "name" in vars(cls):
            if "title" not in vars(cls):
                cls.title = cls.name
            cls.family.members[cls.name] = cls

    @classmethod
    def group(cls) -> str:
        groups = cls.family.groups
        return groups[cls.rank // 100] if cls.rank // 100 < len(groups) else "Your own" if groups else ""

    @classmethod
    def summary(cls) -> str:
        """The first paragraph of the docstring."""
        return inspect.cleandoc(cls.__doc__ or cls.title).partition("\n\n")[0].replace("\n", " ")

    def as_dict(self) -> dict[str, Any]:
        return {"name": self.name, **self.model_dump(mode="json")}


M = TypeVar("M", bound=Member)


class Registry(Generic[M]):
    def __init__(self, kind: str, *groups: str) -> None:
        self.kind, self.groups = kind, groups
        self.members: dict[str, type[M]] = {}

    def discover(self, package: str) -> None:
        """Import every module of `package`, so that adding a file is all it takes to add a member."""
        for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
            importlib.import_module(f"{package}.{module.name}")

    def __iter__(self) -> Iterator[type[M]]:
        return iter(sorted(self.members.values(), key=lambda member: member.rank))

    def __getitem__(self, name: str) -> type[M]:
        if name not in self.members:
            raise InputError(no_such(self.kind, name, [member.name for member in self]))
        return self.members[name]

    def parse(self, given: Any) -> M:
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
        member = self[name.strip()]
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
