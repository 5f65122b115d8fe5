"""The figures and the report of `transform`, gathered one file at a time."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from codelantern.components.code.transform.pipeline import FAULTS, OPERATORS, Transformed
from codelantern.components.code.transform.source import APPLIED, Tally
from codelantern.components.data.source import normalise
from codelantern.components.repair.diffs import diff
from codelantern.findings import Cell, Diff, Findings, Metrics, Section, Table, plural

#: In the run folder: every file or folder that was not copied, after its reason.
LEFT_OUT_FILE = "left_out.tsv"
_DIFFS_SHOWN = 100
_FILES_SHOWN = 200
_NAMED_IN_WARNING = 5
_MEANINGS = {
    "rename": "Variables that have a new name.",
    "loop": "Loops turned from for to while, or back.",
    "switch": "Switch and match statements turned into if.",
    "dead_code": "Places with added code that never runs.",
    "boolean": "Conditions that are negated twice.",
}


class Summary:
    """Totals over the files so far, and the first of their diffs."""

    def __init__(self, operators: Sequence[str], folder: Path, left_out: Mapping[str, str]) -> None:
        self._operators = operators
        self._folder = folder
        self._left_out = [(normalise(name), reason) for name, reason in left_out.items()]
        self._tallies = {operator: Tally() for operator in (*OPERATORS, *operators)}
        self._files = Counter[str]()
        self._diffs: list[Diff] = []
        #: The sources that could not be transformed, each with the reason.
        self._unusable: list[tuple[str, str]] = []

    def add(self, name: str, before: str, result: Transformed) -> dict[str, Any]:
        """Count a source that went through the operators, and return the fields of its record."""
        changed = result.source.text != before
        self._files.update(files=1, source_files=1, changed_files=int(changed))
        for operator, tally in result.tallies.items():
            self._tallies[operator].update(tally)
        if changed and len(self._diffs) < _DIFFS_SHOWN:
            sites = sum(tally[APPLIED] for tally in result.tallies.values())
            self._diffs.append(diff(before, result.source.text, f"{name} · {sites:,} sites"))
        return self._fields(changed, None, result.tallies)

    def add_copy(self, name: str, reason: str, is_source: bool) -> dict[str, Any]:
        """Count a file that is copied as it is, and return the fields of its record."""
        self._files.update(files=1, source_files=int(is_source))
        if is_source:
            self._unusable.append((name, reason))
        return self._fields(False, reason, {})

    def findings(self) -> Findings:
        """Return the metrics and the report."""
        metrics: Metrics = {
            name: self._files[name] for name in ("files", "source_files", "changed_files")
        }
        for operator, tally in self._tallies.items():
            metrics |= {
                f"applied_{operator}": tally[APPLIED],
                f"occurrences_{operator}": tally.total() if operator in self._operators else None,
                f"share_{operator}": _share(tally),
            }
            for reason, count in _left_alone(tally).items():
                metrics[f"left_{operator}_{reason}"] = count
        sites = sum(tally[APPLIED] for tally in self._tallies.values())
        answer = [
            f"{metrics['changed_files']:,} of {metrics['source_files']:,} source files are "
            f"changed, at {sites:,} sites. The new tree is in {self._folder}.",
            "A site is changed only where the code shows that its behaviour stays the same. This "
            "run compiled and tested nothing, so run the project's own tests on the new tree.",
        ]
        headline = {
            f"applied_{operator}": _MEANINGS.get(operator, "Sites changed.")
            for operator in self._operators
        }
        return Findings(metrics, answer, self._warnings(), headline, self._sections())

    def _fields(self, changed: bool, skip: str | None, tallies: dict[str, Tally]) -> dict[str, Any]:
        left = {operator: _left_alone(tally) for operator, tally in tallies.items()}
        return {
            "changed": changed,
            "skipped": skip,
            **{
                f"applied_{operator}": tallies.get(operator, Tally())[APPLIED]
                for operator in self._tallies
            },
            "left": {operator: reasons for operator, reasons in left.items() if reasons},
        }

    def _warnings(self) -> list[str]:
        warnings = [
            f"The {operator} operator failed at {plural(faults, 'site')}, and so left their files "
            "to the other operators. The run's log names them."
            for operator, tally in self._tallies.items()
            if (faults := sum(tally[fault] for fault in FAULTS))
        ]
        if self._unusable:
            warning = (
                f"{plural(len(self._unusable), 'source file')} could not be read or parsed: "
                f"{_named(self._unusable)}. They are copied unchanged, and no share counts them."
            )
            if any(reason == "encoding" for _, reason in self._unusable):
                warning += " Where the encoding is in doubt, set data.encoding."
            warnings.append(warning)
        if self._left_out:
            warnings.append(
                f"The new tree lacks {plural(len(self._left_out), 'path')}: "
                f"{_named(self._left_out)}. The run's {LEFT_OUT_FILE} lists them. Copy in any that "
                "your build needs."
            )
        return warnings

    def _sections(self) -> list[Section]:
        shares: list[list[Cell]] = []
        reasons: list[list[Cell]] = []
        for operator in self._operators:
            tally = self._tallies[operator]
            shares.append([operator, tally.total(), tally[APPLIED], _share(tally)])
            for reason, count in _left_alone(tally).items():
                reasons.append([operator, _in_words(reason), count])
        note = "Each operator counts in the code that those before it wrote."
        tables = [Table("", ["Operator", "Occurrences", "Changed", "Share"], shares, note)]
        if reasons:
            tables.append(
                Table("Why the rest is left alone", ["Operator", "Reason", "Sites"], reasons)
            )
        for title, files in (
            ("Sources that are only copied", self._unusable),
            ("Files and folders that are not copied", self._left_out),
        ):
            rows: list[list[Cell]] = [[name, _in_words(reason)] for name, reason in files]
            if rows:
                tables.append(Table(title, ["File", "Reason"], rows[:_FILES_SHOWN], folded=True))
        shown = f"{len(self._diffs):,} of {self._files['changed_files']:,} changed files are shown."
        return [Section("Operators", tables), Section("Changes", [shown, *self._diffs])]


def _left_alone(tally: Tally) -> dict[str, int]:
    """Return how many sites were left alone for each reason, the commonest first."""
    reasons = sorted(tally.keys() - {APPLIED}, key=lambda reason: (-tally[reason], reason))
    return {reason: tally[reason] for reason in reasons}


def _share(tally: Tally) -> float | None:
    return tally[APPLIED] / tally.total() if tally.total() else None


def _named(files: Sequence[tuple[str, str]]) -> str:
    """Return the first few files, each with its reason."""
    named = [f"{name} ({_in_words(reason)})" for name, reason in files[:_NAMED_IN_WARNING]]
    if len(files) > len(named):
        named.append(f"and {len(files) - len(named):,} more")
    return ", ".join(named)


def _in_words(reason: str) -> str:
    return reason.replace("_", " ")
