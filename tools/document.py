"""A YAML file whose values know their keys, so that a mistake raises SchemaError with its file and key."""

from __future__ import annotations

import keyword
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import yaml


class SchemaError(Exception):
    """A YAML that the build cannot use."""


@dataclass(frozen=True)
class Node:
    """A YAML value that knows where it came from."""

    value: Any
    file: str
    key: str = ""

    def fail(self, problem: str) -> NoReturn:
        raise SchemaError(f"{self.file}: {self.key or 'top level'}: {problem}")

    def __getitem__(self, key: Any) -> Node:
        value = self.value[key] if isinstance(self.value, list) else self.value.get(key)
        return Node(value, self.file, f"{self.key}.{key}".lstrip("."))

    def items(self) -> list[tuple[str, Node]]:
        if not isinstance(self.value, dict) or not self.value:
            self.fail("expected a mapping with at least one key")
        for key in self.value:
            Node(key, self.file, self[key].key).identifier()
        return [(key, self[key]) for key in self.value]

    def has_keys(self, required: Collection[str], optional: Collection[str] = ()) -> None:
        if not isinstance(self.value, dict):
            self.fail("expected a mapping")
        for key in self.value:
            if key not in required and key not in optional:
                self[key].fail(f"unknown key; expected one of {', '.join([*required, *optional])}")
        for key in required:
            if key not in self.value:
                self[key].fail("missing")

    def choice(self, choices: Collection[str]) -> str:
        if str(self.value) not in choices:
            self.fail(f"got {self.value!r}; expected one of {', '.join(choices)}")
        return str(self.value)

    def flag(self, key: str) -> bool:
        """False where the key is absent."""
        return key in self.value and self[key].choice(["True", "False"]) == "True"

    def text(self) -> str:
        if not isinstance(self.value, str) or not self.value.strip():
            self.fail("expected some text")
        return self.value

    def names(self) -> tuple[str, ...]:
        if not isinstance(self.value, list):
            self.fail("expected a list of names")
        return tuple(self[i].identifier() for i in range(len(self.value)))

    def identifier(self) -> str:
        if not isinstance(self.value, str) or not self.value.isidentifier() or keyword.iskeyword(self.value):
            self.fail(f"got {self.value!r}; expected a name")
        return self.value


class _Loader(yaml.SafeLoader):
    """PyYAML keeps the last of two equal keys and says nothing."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for key, _ in node.value:
            if keys.count(key.value) > 1:
                raise yaml.YAMLError(f"{key.value}: appears twice")
        return super().construct_mapping(node, deep)


def load(path: Path, name: str) -> Node:
    file = f"{path.parent.name}/{path.name}"
    try:
        top = Node(yaml.load(path.read_text(encoding="utf-8"), _Loader), file)
    except (yaml.YAMLError, UnicodeDecodeError) as error:
        raise SchemaError(f"{file}: {error}") from None
    top.has_keys([name])
    return top[name]
