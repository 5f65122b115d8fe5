"""The review sheet, on which a person judges plausible patches that differ from the fix.

The sheet has each distinct patch once. It names no model, prompt or version, and does not say how
often a patch came. A row's id depends on the bug and the patch's text alone. The rows whose verdict
can change a count of fixes come first.
"""

from collections.abc import Sequence
from difflib import unified_diff
from pathlib import Path
from typing import cast

from codelantern.components.data.review_sheets import Sheet, row_id
from codelantern.components.repair.patches import Patch, Verdict, deciding
from codelantern.context import Context
from codelantern.findings import plural

SHEET = Sheet(
    asked={
        "verdict": {
            "correct": ("yes", "y", "true", "1", "right"),
            "incorrect": ("no", "n", "false", "0", "wrong", "not correct"),
            "undecided": ("unsure", "?"),
        },
        "note": None,
    },
    shown=("bug", "changes_in_patch", "changes_in_fix", "patch"),
)


class Review:
    """Applies the verdicts of a given sheet, and collects the rows of the next one."""

    def __init__(self, path: Path | None, context: Context) -> None:
        self._given = SHEET.read(path, context) if path else {}
        self._is_blank = bool(path) and not any(map(self._is_decided, self._given))
        self._rows: dict[str, dict[str, str]] = {}
        self._places: dict[str, tuple[bool, str, str]] = {}
        self._met: set[str] = set()

    def decide(self, patches: Sequence[Patch]) -> None:
        """Set the patches' verdicts. One also holds for the bug's patches with the same form."""
        alike: dict[tuple[str, str], dict[str, list[Patch]]] = {}
        for patch in patches:
            if patch.plausible:
                bug = patch.case.bug
                self._met.add(name := row_id(bug.id, bug.fixed, patch.code))
                if patch.verdict == "undecided":
                    alike.setdefault((bug.id, patch.form), {}).setdefault(name, []).append(patch)
        for members in alike.values():
            decided = [row for row in sorted(members) if self._is_decided(row)]
            verdicts = {self._verdict(row) for row in decided}
            for name, copies in members.items():
                for patch in copies:
                    patch.verdict = self._verdict(decided[0] if len(verdicts) == 1 else name)
        urgent = deciding(patches)
        for key, members in alike.items():
            # The shortest is the easiest to judge, and is mostly that of the original bug.
            plainest = min(
                members, key=lambda row: (row not in self._given, len(members[row][0].code), row)
            )
            for name in [row for row in members if self._is_decided(row)] or [plainest]:
                self._rows[name] = _row(members[name][0]) | self._answers(name)
                self._places[name] = key not in urgent, key[0], name

    def export(self, context: Context) -> Path | None:
        """Write the sheet with its verdicts. Return None if no patch differs from its fix."""
        if self._is_blank:
            context.warnings.append("study.review has no verdict. Save the sheet, and run again.")
        if unknown := [row for name, row in self._given.items() if name not in self._met]:
            context.counts["skipped_review_row_unknown_id"] += len(unknown)
            context.warnings.append(
                f"Not used: {plural(len(unknown), 'row')} of study.review with the id of no "
                f"plausible patch in this run. The first is {unknown[0].place}. Check that the "
                "sheet is from a run with the same bugs, model and seed."
            )
        rows = dict(sorted(self._rows.items(), key=lambda named: self._places[named[0]]))
        return SHEET.write(context.folder / "review.csv", rows) if rows else None

    def _answers(self, name: str) -> dict[str, str]:
        return self._given[name].values if name in self._given else {}

    def _is_decided(self, name: str) -> bool:
        return self._verdict(name) != "undecided"

    def _verdict(self, name: str) -> Verdict:
        return cast(Verdict, self._answers(name).get("verdict") or "undecided")


def _row(patch: Patch) -> dict[str, str]:
    case = patch.case
    return {
        "bug": case.bug.id,
        "changes_in_patch": _changes(case.buggy, patch.code),
        "changes_in_fix": _changes(case.buggy, case.fixed),
        "patch": patch.code,
    }


def _changes(before: str, after: str) -> str:
    lines = list(unified_diff(before.splitlines(), after.splitlines(), lineterm="", n=2))[3:]
    return "\n".join("  …" if line.startswith("@@") else f" {line}" for line in lines)
