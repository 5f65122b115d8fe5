"""Checks a composed config and its overrides, and gives a Job or everything that is wrong.

The selected components are imported, to read their signatures. None is built.
"""

import json
import os
import re
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from codelantern.config.job import TOP_LEVEL, Job, flatten, nest, settings_of
from codelantern.config.overrides import Override
from codelantern.config.schema import REQUIRED, Setting
from codelantern.config.slots import chosen_components, members, select
from codelantern.errors import ConfigError, nearest, raise_all
from codelantern.marks import Input, Output, Permission, RolesOf
from codelantern.registry import Entry, Registry
from codelantern.store.run_folder import read_config


def check(
    config: dict[str, Any],
    overrides: Sequence[Override],
    roots: dict[str, type],
    registry: Registry,
    allowed: Collection[str],
    untrusted: bool,
) -> Job:
    """Return the job that a config describes, or raise ConfigError with all its problems.

    `roots` are the slots to start from. An `untrusted` config is literal, and sets no output.
    """
    slots, dropped = _fill_slots(config, overrides, roots, registry)
    given = flatten({key: value for key, value in config.items() if key not in dropped})
    overrides = [item for item in overrides if item.key.removesuffix(".component") not in dropped]
    settings = settings_of(slots)
    problems: list[str] = []

    if untrusted:
        outputs = [key for key, setting in settings.items() if setting.mark(Output)]
        given = {key: value for key, value in given.items() if key not in outputs}
    typed = set()
    for override in overrides:
        setting = settings.get(override.key)
        try:
            given[override.key] = override.value(as_text=setting is None or setting.is_text)
            typed |= {override.key} if override.typed else set()
        except ConfigError as error:
            problems.append(str(error))

    values = {key: setting.default for key, setting in TOP_LEVEL.items()}
    for slot, entry in slots.items():
        values[f"{slot}.component"] = entry.name
        values |= {
            key: setting.default for key, setting in settings.items() if key.startswith(f"{slot}.")
        }
    problems += [_unknown(str(key), values) for key in given if key not in values]
    values |= {key: given[key] for key in values if key in given}
    values = values if untrusted else _interpolate(values)

    for key, setting in settings.items():
        try:
            values[key] = _settle(setting, values[key])
            permission = setting.mark(Permission)
            granted = not permission or key in typed or permission.name in allowed
            if permission and not granted and values[key] != setting.plain(setting.default):
                raise ValueError(f"If you trust it, add --allow {permission.name}")
        except ValueError as error:
            shown = key if values[key] == REQUIRED else f"{key}={_shown(values[key])}"
            problems.append(f"{shown}: {error}")
    raise_all(problems)
    if values["shard"] is not None and values["shard"] >= (values["shards"] or 0):
        raise ConfigError(
            f"shard={values['shard']} counts from 0 and must be below shards. Set both."
        )

    job = Job(nest(values), slots, registry=registry)
    raise_all(_unknown_roles(job))
    raise_all(_ask_components(job))
    return job


def _fill_slots(
    config: dict[str, Any],
    overrides: Sequence[Override],
    roots: dict[str, type],
    registry: Registry,
) -> tuple[dict[str, Entry], set[str]]:
    """Return the component of each role, and the roles that `ROLE.component=null` takes away.

    Those include the roles that only an emptied one needed.
    """
    typed = {item.key: item.text for item in overrides if item.key.endswith(".component")}
    emptied = {role for role, name in chosen_components(typed).items() if name == "null"}
    before = chosen_components(
        flatten(config) | {key: name for key, name in typed.items() if name != "null"}
    )
    # Emptying an empty role is fine, as a sweep may compare with and without it. A typo is not.
    raise_all(
        f"There is nothing in the role '{role}'. {nearest(role, before)}"
        for role in sorted(emptied - set(before))
        if get_close_matches(role, before, cutoff=0.75)
    )
    slots = select({role: before[role] for role in before if role not in emptied}, roots, registry)
    if not emptied:
        return slots, set()
    return slots, emptied | set(select(before, roots, registry)) - set(slots)


def _unknown_roles(job: Job) -> Iterator[str]:
    """Yield a message for each name in a `RolesOf` setting that is no role of that list."""
    for key, value, mark in job.marked(RolesOf):
        roles = members(job.slots, key.partition(".")[0], mark.slot)
        for name in [value] if isinstance(value, str) else value or ():
            if name not in roles:
                yield f"{key} has no '{name}' to choose. {nearest(name, roles)}"


def _unknown(key: str, valid: Collection[str]) -> str:
    """Return the message for an unknown key, with the likeliest key that was meant."""
    slot, _, name = key.rpartition(".")
    siblings = [other for other in valid if other.startswith(f"{slot}.")]
    elsewhere = [other for other in valid if other.rpartition(".")[2] == name]
    if name == "component" and not siblings:
        hint = f"Nothing here has a slot '{slot}', or a list that takes its component."
        if namesakes := [other for other in valid if other.endswith(f".{slot}")]:
            hint += f" Did you mean '{namesakes[0]}'?"
    elif not slot and f"{key}.component" in valid:
        hint = f"It is a slot: choose with {key}.component=NAME, or KIND@{key}=PRESET."
    elif elsewhere:
        hint = "Did you mean " + " or ".join(f"'{other}'" for other in elsewhere) + "?"
    elif siblings:
        hint = nearest(name, (other.partition(".")[2] for other in siblings))
        hint = hint.replace("mean '", f"mean '{slot}.")
    else:
        hint = nearest(key, valid if slot else {other.partition(".")[0] for other in valid})
    return f"Unknown key '{key}'. {hint}"


def _interpolate(values: dict[str, Any]) -> dict[str, Any]:
    """Resolve the `${...}` references in a flat config."""
    live = [key for key, value in values.items() if "${" in str(value)]
    if not live:
        return values
    try:
        config = OmegaConf.create(nest(values), flags={"allow_objects": True})
        resolved: Any = OmegaConf.to_container(config, resolve=True)
    except OmegaConfBaseException as error:
        raise ConfigError(
            f"{error.full_key}: {str(error).splitlines()[0]}. For a literal '${{', write '\\${{'."
        ) from error
    return values | {key: flatten(resolved)[key] for key in live}


def _settle(setting: Setting, value: Any) -> Any:
    """Return a value as it is saved: validated, and absolute if it is a path."""
    value = setting.plain(value)
    source = setting.mark(Input)
    if value is None or not (source or setting.mark(Output)):
        return value
    if not isinstance(value, str):
        raise ValueError("It should be a single path.")
    path = Path(os.path.abspath(os.path.expanduser(value)))  # noqa: PTH100, PTH111
    if source and not os.path.exists(path):  # noqa: PTH110 (never raises, unlike Path.exists)
        if source.or_name and not value.startswith(("/", ".", "~")):
            return value
        raise ValueError(f"There is no such file or folder: {path}. Check the path.")
    return str(path)


def _ask_components(job: Job) -> Iterator[str]:
    """Call each component's optional `preflight(settings)`, and keep the settings it pins.

    In a `run_dir` that is in use, `auto` stays what it came to there.
    """
    saved = read_config(job.home) if job.config["run_dir"] else {}
    for slot, entry in job.slots.items():
        if preflight := getattr(entry.load(), "preflight", None):
            try:
                settings = job.config[slot]
                pins = preflight(dict(settings)) or {}
                before = saved.get(slot)
                if isinstance(before, dict) and before.get("component") == entry.name:
                    automatic = [key for key in pins if settings.get(key) == "auto"]
                    pins |= {key: before[key] for key in automatic if key in before}
                settings |= pins
            except ConfigError as error:
                # A component names its keys by its kind, whatever role it has.
                yield re.sub(rf"(?<![\w./-]){entry.kind}\.(?=[a-z])", f"{slot}.", str(error))


def _shown(value: Any) -> str:
    return json.dumps(value) if isinstance(value, bool | None) else str(value)
