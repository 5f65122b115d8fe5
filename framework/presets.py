"""The YAML presets, and their composition by Hydra.

Hydra's loader is used directly rather than through `hydra.compose`, so that nothing here reads or
disturbs a Hydra application that the caller may be running.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from hydra import version
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.config_search_path_impl import ConfigSearchPathImpl
from hydra.core.plugins import Plugins
from hydra.errors import HydraException, MissingConfigException
from hydra.types import RunMode
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from codelantern.errors import ConfigError, nearest, raise_all
from codelantern.overrides import Override
from codelantern.registry import package_folder


class Presets:
    def __init__(self) -> None:
        self._folders = [package_folder("codelantern.conf")]
        #: For each group, the file of each of its presets.
        self.groups: dict[str, dict[str, Path]] = {}
        for folder in self._folders:
            for file in sorted(folder.glob("*/*.yaml")):
                self.groups.setdefault(file.parent.name, {})[file.stem] = file

    def selects(self, override: Override) -> bool:
        """Whether the override chooses a preset, rather than setting a value."""
        return override.key.partition("@")[0] in self.groups

    def summary(self, group: str, name: str) -> str:
        """A preset's first comment that is neither a directive nor a command."""
        text = self.groups[group][name].read_text(encoding="utf-8-sig", errors="replace")
        found = re.search(r"^# *(?! *@package| *codelantern )(.+)", text, re.MULTILINE)
        return found[1].strip() if found else ""

    def compose(self, choices: Sequence[Override]) -> dict[str, Any]:
        """The config that the choices select, with its interpolations not yet resolved."""
        raise_all(filter(None, map(self._problem, choices)))
        experiments = [choice.text for choice in choices if choice.key == "experiment"]
        if not experiments:
            names = ", ".join(self.groups["experiment"])
            raise ConfigError(f"Say what to run with experiment=NAME. Choose from: {names}.")
        try:
            composed = self._loader().load_configuration(
                "config", [str(choice) for choice in choices], RunMode.RUN
            )
        except MissingConfigException as error:
            group, _, name = str(error.missing_cfg_file).rpartition("/")
            hint = nearest(name, self.groups[group]) if group in self.groups else ""
            raise ConfigError(f"{str(error).splitlines()[0]}. {hint}".strip()) from error
        except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError) as error:
            if unused := re.match(r"Could not override '([^']+)'", str(error)):
                raise ConfigError(
                    f"experiment={experiments[-1]} has no '{unused[1]}' to choose. Leave it out."
                ) from error
            raise ConfigError(f"experiment={experiments[-1]} cannot be read: {error}") from error
        config: dict[str, Any] = OmegaConf.to_container(composed)  # type: ignore[assignment]
        del config["hydra"]
        return {"experiment": experiments[-1], **config}

    def _problem(self, choice: Override) -> str | None:
        names = self.groups[choice.key.partition("@")[0]]
        if choice.text in names:
            return None
        if "," in choice.text:
            return f"{choice} gives several values. Add -m to sweep over them."
        return f"{choice}: there is no such {choice.key}. {nearest(choice.text, names)}"

    def _loader(self) -> ConfigLoaderImpl:
        Plugins.instance()  # registers Hydra's own config sources
        if not isinstance(version.getbase(), version.Version):  # type: ignore[attr-defined]
            version.setbase("1.3")
        path = ConfigSearchPathImpl()
        path.append("hydra", "pkg://hydra.conf")
        for folder in self._folders:
            path.append("codelantern", f"file://{folder}")
        path.append("schema", "structured://")
        return ConfigLoaderImpl(path)
