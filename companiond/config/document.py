"""Read YAML into plain values, remembering the line that each came from.

Every scalar stays text until the schema says what it is. YAML's own guesses would turn the name
No into false and the time 14:30 into 870.
"""

import re
from pathlib import Path
from typing import Any

import yaml

from companiond.config.section import canonical
from companiond.errors import CompanionError, describe

MAX_BYTES = 256_000
MAX_DEPTH = 12
MAX_VALUES = 20_000

KeyPath = tuple[str, ...]


class Document:
    def __init__(self, kind: str = "config", example: str = "body: desktop") -> None:
        self._kind, self._example = kind, example
        self.values: dict[str, Any] = {}
        self._origins: dict[KeyPath, str] = {}
        self._count = 0

    def read(self, path: Path) -> None:
        try:
            with path.open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise CompanionError(f"cannot read the {self._kind} {describe(error)}") from error
        if len(content) > MAX_BYTES:
            raise CompanionError(f"{path}: a {self._kind} may be {MAX_BYTES // 1000} kB at most")
        values = self._parse(content, (), f"{path}, line {{}}")
        if not isinstance(values, dict | None):
            raise CompanionError(f"{path}, line 1: expected settings such as `{self._example}`")
        self.values = values or {}

    def override(self, assignment: str) -> None:
        key, equals, text = assignment.partition("=")
        if not equals or not key.strip():
            raise CompanionError(f"--set takes KEY=VALUE, such as person.name=Ada: {assignment}")
        names = [name.strip() for name in key.split(".")]
        path = tuple(map(canonical, names))
        section = self.values
        for depth, name in enumerate(names, start=1):
            name = next((old for old in section if canonical(old) == canonical(name)), name)
            self._origins.setdefault(path[:depth], "--set")
            if depth == len(names):
                self._origins[path] = "--set"
                structured = text.lstrip().startswith(("[", "{", '"', "'")) or text == "null"
                section[name] = self._parse(text, path, "--set") if structured else text or None
            else:
                if not isinstance(section.get(name), dict):
                    section[name] = {}
                section = section[name]

    def origin(self, location: tuple[str | int, ...]) -> str:
        """Where a value, or failing that the nearest section around it, was written."""
        path = tuple(map(canonical, location))
        known = (self._origins.get(path[:length]) for length in range(len(path), 0, -1))
        return next(filter(None, known), self._kind)

    def _parse(self, content: bytes | str, path: KeyPath, place: str) -> Any:
        def origin(mark: Any) -> str:
            return place.replace("{}", str(mark.line + 1 if mark else 1))

        def convert(node: yaml.Node, path: KeyPath) -> Any:
            self._count += 1
            if len(path) > MAX_DEPTH or self._count > MAX_VALUES:
                raise RecursionError
            self._origins.setdefault(path, origin(node.start_mark))
            if isinstance(node, yaml.ScalarNode):
                return None if node.tag.endswith(":null") else node.value
            if isinstance(node, yaml.SequenceNode):
                return [convert(item, (*path, str(i))) for i, item in enumerate(node.value)]
            values, seen = {}, set()
            for key, value in node.value:
                name = canonical(key.value)
                if not isinstance(key, yaml.ScalarNode):
                    raise CompanionError(f"{origin(key.start_mark)}: a key must be plain text")
                if name in seen:
                    raise CompanionError(
                        f"{origin(key.start_mark)}: {'.'.join((*path, name))} is given twice"
                    )
                seen.add(name)
                self._origins[(*path, name)] = origin(key.start_mark)
                values[key.value] = convert(value, (*path, name))
            return values

        try:
            root = yaml.compose(content, yaml.SafeLoader)
            return convert(root, path) if root else None
        except yaml.MarkedYAMLError as error:
            raise CompanionError(f"{origin(error.problem_mark)}: {_explained(error)}") from error
        except yaml.YAMLError as error:
            name = place.removesuffix(", line {}")
            raise CompanionError(f"{name}: this is not UTF-8 text; save it as UTF-8") from error
        except RecursionError as error:
            raise CompanionError(
                f"{origin(None)}: a {self._kind} may hold {MAX_VALUES} values, "
                f"{MAX_DEPTH} levels deep"
            ) from error


def _explained(error: yaml.MarkedYAMLError) -> str:
    problem = " ".join(filter(None, (error.context, error.problem)))
    mark = error.problem_mark
    before = mark.buffer[: mark.pointer].rpartition("\n")[2] if mark and mark.buffer else ""
    indentation = "the indentation is wrong here or just above. Line up entries of the same level"
    if "'\\t'" in problem:
        return "indent with spaces, not tabs"
    if "expected <block end>" in problem:
        return "put the whole value in one pair of quotes" if before.strip() else indentation
    if "mapping values are not allowed" in problem:
        # A key that is indented too far reads as more of the value above it.
        if re.fullmatch(r"\s*(?:- +)?[\w-]+ *", before):
            return f"{indentation}, and end each key with a colon"
        return "put a value that holds a colon in quotes"
    if error.context_mark and error.context:
        problem += f" (from line {error.context_mark.line + 1})"
    return problem
