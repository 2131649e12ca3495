"""Check a config against the daemon's and the plugins' settings, and explain what is wrong."""

import difflib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, Field, ValidationError, create_model
from pydantic_core import ErrorDetails

from companiond.config.document import Document
from companiond.config.schema import Config
from companiond.config.section import Settings, canonical
from companiond.errors import CompanionError

MAX_PROBLEMS_SHOWN = 10
Schema = TypeVar("Schema", bound=BaseModel)


def load_config(
    path: Path | None,
    overrides: Iterable[str],
    plugins: Mapping[str, type[Settings]],
    bodies: Iterable[str],
    broken_plugins: Iterable[str] = (),
) -> Config:
    document = Document()
    if path:
        document.read(path)
    for assignment in overrides:
        document.override(assignment)
    # A plugin that failed to load is reported elsewhere; its section must not stop the rest.
    sections: dict[str, Any] = dict.fromkeys(broken_plugins, (Any, None))
    sections |= {name: (kind, Field({}, validate_default=True)) for name, kind in plugins.items()}
    section = create_model("Plugins", __base__=Settings, **sections)
    schema = create_model(
        "Config", __base__=Config, plugins=(section, Field({}, validate_default=True))
    )
    config = validated(document, schema)
    if config.body not in (known := list(bodies)):
        raise CompanionError(
            f"{document.origin(('body',))}: body: there is no body '{config.body[:60]}'. "
            + suggest(config.body, known)
        )
    return config


def validated(document: Document, schema: type[Schema]) -> Schema:
    try:
        return schema.model_validate(document.values)
    except ValidationError as error:
        problems = [
            f"{document.origin(detail['loc'])}: {_explain(detail, schema)}"
            for detail in error.errors()[:MAX_PROBLEMS_SHOWN]
        ]
        raise CompanionError("\n".join(problems)) from error


def _explain(detail: ErrorDetails, schema: type[BaseModel]) -> str:
    key = ".".join(_shown(str(part)) for part in detail["loc"])
    given = _shown(repr(detail["input"]))
    *above, name = [str(part) for part in detail["loc"] if not isinstance(part, int)]
    fields = dict(_walk(schema))
    parents: list[str] = []
    for part in above:  # less the names that the writer chose, such as a move's
        parents += [part] if (*parents, part) in fields else []
    match detail["type"]:
        case "extra_forbidden":
            siblings = [path[-1] for path in fields if list(path[:-1]) == parents]
            elsewhere = [".".join(path) for path in fields if path[-1] == name]
            kind = "plugin" if parents == ["plugins"] else "setting"
            if elsewhere and not difflib.get_close_matches(name, siblings):
                return f"{key}: no such {kind} here. Did you mean {' or '.join(elsewhere)}?"
            return f"{key}: no such {kind}. {suggest(name, siblings)}"
        case "literal_error" if choices := _choices(fields.get((*parents, name))):
            return f"{key}: {given} is not a choice. {suggest(detail['input'], choices)}"
        case "model_type":
            return f"{key}: expected a section of settings, indented below it, not {given}"
        case "missing":
            return f"{key}: this setting is required"
        case "value_error":  # the validator's own words, which know whether the value is a secret
            return f"{key}: {detail['msg'].removeprefix('Value error, ')}"
        case "string_pattern_mismatch":
            return f"{key}: {given} holds characters that are not allowed here"
    return f"{key}: {detail['msg'].replace('Input should', 'should')}, not {given}"


def _choices(kind: Any) -> list[str]:
    """The words that a setting allows, or each entry of its list."""
    return [
        w
        for inner in get_args(kind)
        for w in ([inner] if type(inner) is str else _choices(inner))
        if w
    ]


def _shown(text: str) -> str:
    """A URL may hold a password, even one that was put in the wrong place."""
    return "a URL" if "://" in text else text[:60]


def suggest(given: object, choices: Iterable[object]) -> str:
    names = [str(choice) for choice in choices]
    nearest = difflib.get_close_matches(canonical(given)[:60], names, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."


def _walk(kind: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Every setting's path and type, through lists and optional sections."""
    for inner in get_args(kind):
        yield from _walk(inner, path)
    for name, field in getattr(kind, "model_fields", {}).items():
        yield (*path, name), field.annotation
        yield from _walk(field.annotation, (*path, name))
