"""Which files stay out of the copy, since a run folder gets shared.

What Git tracks is part of the project. Of the rest, whatever Git ignores, is hidden or looks like a
secret is left out. A folder that is no repository is judged in the same way, with nothing tracked.
"""

import os
import shutil
import subprocess
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Self

from pathspec import GitIgnoreSpec

from codelantern.components.data.walking import read_ignore_file

#: Hidden files that hold no secret, and that a copy needs in order to be treated as the original.
_HARMLESS = (".gitignore", ".gitattributes", ".editorconfig")
_SECRET_NAMES = (
    *(".env", ".env.*", "*.env", ".envrc", ".netrc", ".npmrc", ".pypirc"),
    *("*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.ppk", "*.kdbx"),
    *("*.tfvars", "*.tfstate", "credentials", "credentials.*", "secret.*", "secrets.*"),
)
_KEY_MARK = b"PRIVATE KEY-----"
_KEY_MARK_WITHIN = 4096
_GIT_SECONDS = 60


@dataclass(frozen=True)
class Exclusions:
    """The rules that hold inside one folder. Paths must be absolute."""

    #: Ignore files from the weakest to the strongest, each with the folder that it applies to.
    patterns: tuple[tuple[Path, GitIgnoreSpec], ...] = ()
    #: The files that Git tracks, and the folders above them.
    tracked: frozenset[Path] = frozenset()
    #: `ignored` or `hidden` if the folder is such, and is entered only for its tracked files.
    inherited: str = ""

    @classmethod
    def around(cls, root: Path) -> Self:
        """Return the rules of the repository that holds `root`, for the folder above `root`.

        If that repository ignores `root`, as it may a downloaded project, its rules do not apply.
        """
        top = next((folder for folder in root.parents if (folder / ".git").exists()), None)
        rules = cls()
        if top is None:
            return rules
        for folder in (*reversed(root.parents), root):
            if folder.is_relative_to(top):
                if rules._matches(folder, is_folder=True) and folder not in rules.tracked:
                    return cls()
                if folder != root:
                    rules = rules.entering(folder)
        return replace(rules, inherited="")

    def entering(self, folder: Path) -> Self:
        """Return the rules inside a folder. As in Git, outer ones stop at a repository."""
        rules = self
        if (folder / ".git").exists():
            rules = type(self)(_repository_patterns(folder), _tracked(folder))
        elif folder in self.tracked:
            rules = replace(self, inherited=self._untracked_reason(folder, is_folder=True))
        gitignore = folder, read_ignore_file(folder / ".gitignore")
        return replace(rules, patterns=(*rules.patterns, gitignore))

    def entering_root(self, root: Path) -> Self:
        """Return the rules inside the folder that the user gave, whatever its name."""
        return replace(self.entering(root), inherited="")

    def reason(self, path: Path, *, is_source: bool) -> str:
        """Return why a file, link or folder is left out: `ignored`, `hidden`, `secret` or ""."""
        is_folder = path.is_dir()
        reason = self._untracked_reason(path, is_folder)
        if path in self.tracked:
            # A secret that was committed by mistake, and ignored afterwards, is still tracked.
            is_ignored = reason == "ignored" and not (is_folder or is_source)
            return "secret" if is_ignored and _looks_secret(path) else ""
        if not (reason or is_folder or is_source) and _looks_secret(path):
            return "secret"
        return reason

    def _untracked_reason(self, path: Path, is_folder: bool) -> str:
        if self.inherited == "ignored" or self._matches(path, is_folder):
            return "ignored"
        if path.name.startswith(".") and path.name not in _HARMLESS:
            return "hidden"
        return self.inherited

    def _matches(self, path: Path, is_folder: bool) -> bool:
        for folder, spec in reversed(self.patterns):
            if not spec.patterns:
                continue
            name = path.relative_to(folder).as_posix() + ("/" if is_folder else "")
            if (is_ignored := spec.check_file(name).include) is not None:
                return is_ignored
        return False


def _looks_secret(path: Path) -> bool:
    if any(fnmatch(path.name.lower(), pattern) for pattern in _SECRET_NAMES):
        return True
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as stream:
        return _KEY_MARK in stream.read(_KEY_MARK_WITHIN)


def _repository_patterns(top: Path) -> tuple[tuple[Path, GitIgnoreSpec], ...]:
    """Return the user's global ignore file, and the repository's `info/exclude`."""
    settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path("~/.config").expanduser())
    global_file = _git(top, "config", "--path", "core.excludesFile") or settings / "git/ignore"
    # In a linked worktree or a submodule, `.git` is a file that says where the folder is.
    local_file = _git(top, "rev-parse", "--git-path", "info/exclude") or ".git/info/exclude"
    return tuple((top, read_ignore_file(top / file)) for file in (global_file, local_file))


def _tracked(top: Path) -> frozenset[Path]:
    paths: set[Path] = set()
    for name in filter(None, _git(top, "ls-files", "-z").split("\0")):
        path = top / name
        while path != top and path not in paths:
            paths.add(path)
            path = path.parent
    return frozenset(paths)


def _git(top: Path, *arguments: str) -> str:
    """Return Git's answer, or "" if it has none. With nothing tracked, more is left out."""
    if (git := shutil.which("git")) is None:
        return ""
    # A repository's own config could otherwise have Git run a program, or fetch.
    command = [git, "-c", "core.fsmonitor=false", "-c", "protocol.allow=never", *arguments]
    # Inside a Git hook, these point at another repository.
    redirects = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    environment = {name: value for name, value in os.environ.items() if name not in redirects}
    environment |= {"GIT_CEILING_DIRECTORIES": str(top.parent), "GIT_ALLOW_PROTOCOL": ""}
    try:
        answer = subprocess.run(
            command, cwd=top, env=environment, capture_output=True, check=True, timeout=_GIT_SECONDS
        )
    except subprocess.SubprocessError:
        return ""
    return os.fsdecode(answer.stdout).removesuffix("\n")
