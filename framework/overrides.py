"""Command-line overrides: Hydra's grammar, with plain text where that grammar gives up.

So `data.path=/data/café (1)` needs no quoting beyond the shell's.
"""

import re
from dataclasses import dataclass
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override as HydraOverride
from hydra.errors import HydraException

from codelantern.errors import ConfigError

_FORM = re.compile(r"(\+{0,2})([\w@/.-]+)=(.*)", re.DOTALL)


@dataclass(frozen=True)
class Override:
    key: str
    #: What followed the equals sign.
    text: str
    prefix: str = ""

    @classmethod
    def parse(cls, argument: str) -> "Override":
        if argument.startswith("~"):
            key = argument[1:].partition("=")[0]
            raise ConfigError(f"'{argument}': keys cannot be removed. Use {key}=null to unset one.")
        if not (match := _FORM.fullmatch(argument)):
            raise ConfigError(
                f"'{argument}' is not of the form key=value. If it belongs to a path with a "
                "space, quote the whole argument: 'data.path=my code'"
            )
        return cls(match[2], match[3], match[1])

    def value(self, as_text: bool) -> Any:
        """The single value. With `as_text`, all but null and a quoted string stays as typed."""
        parsed = self._by_hydra()
        if parsed is None:
            return self.text
        if parsed.is_sweep_override():
            if as_text and not self.text.startswith(("'", '"')):
                return self.text
            raise ConfigError(
                f"{self} gives several values. Add -m to sweep over them, or write a list as "
                f"{self.key}=[a,b]."
            )
        value = parsed.value()
        if as_text and value is not None and not self.text.startswith(("'", '"')):
            return value if isinstance(value, str) and "\\" in self.text else self.text
        return value

    def _by_hydra(self) -> HydraOverride | None:
        try:
            return OverridesParser.create().parse_overrides([f"key={self.text}"])[0]
        except HydraException:
            return None

    def __str__(self) -> str:
        return f"{self.prefix}{self.key}={self.text}"
