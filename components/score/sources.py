"""Programs with their tests and references, from source files, a table or a finished run."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Protocol

from codelantern.components.code.languages import Language, by_suffix, languages
from codelantern.components.code.scoring.testing import TESTING, TRACING
from codelantern.components.data import embedded
from codelantern.components.data.inputs import find_files, reads
from codelantern.components.data.rows import Row
from codelantern.components.data.source import pin_language
from codelantern.components.data.tables import is_table
from codelantern.components.data.text import Encoding
from codelantern.components.models.replies.extraction import extract_tests, read_program
from codelantern.components.models.replies.reasoning import without_reasoning
from codelantern.components.score import earlier_runs, reading
from codelantern.components.score.earlier_runs import Task
from codelantern.components.score.items import Item
from codelantern.components.score.nearest import Candidates
from codelantern.context import Context
from codelantern.errors import ConfigError
from codelantern.marks import Added, Input, kind
from codelantern.registry import register

PROGRAMS = embedded.FOLDER / "programs.yaml"
SUITES = embedded.FOLDER / "test_suites.yaml"
#: For rows that name no language, and no file.
_DEFAULT_LANGUAGE = "python"
_CODE = ("code", "solution", "generated", "program", "source", "content", "completion")
_TESTS = ("tests", "test", "test_code", "suite")


@kind("data")
class Programs(Protocol):
    """The data of `score_code`."""

    def programs(self) -> list[Item]:
        """Return at least one program."""


@kind("data")
class Suites(Protocol):
    """The data of `score_tests`."""

    def suites(self) -> list[Item]:
        """Return at least one suite, with its `tests`, and in `text` the code that they test."""


def program_files(path: Path) -> list[Path]:
    """Return the files that programs are read from."""
    return earlier_runs.run_files(path) if earlier_runs.is_run(path) else find_files(path)


@register("data", "programs")
@dataclass
class ProgramFiles:
    """Code from data.path: source files, a table, or a run of bench, passk or repair."""

    context: Context
    path: Annotated[Path | None, reads("path", PROGRAMS, program_files)] = None
    #: One file for all, or a folder with test_NAME.py or NameTest.java. By default, data.path.
    tests: Annotated[Path | None, reads("tests")] = None
    #: One file for all, or a folder with the same paths as data.path.
    reference: Annotated[Path | None, reads("reference")] = None
    #: Problems or bugs that give tests and references, by `task_id`. By default, those of the run.
    problems: Annotated[Path | None, reads("problems")] = None
    #: For rows that name no language, and no file.
    language: str = _DEFAULT_LANGUAGE
    #: A folder of query files, for more languages.
    queries: Annotated[Path | None, Input(), Added()] = None
    #: Of every file. By default, chardet chooses one for each.
    encoding: Encoding = None

    @staticmethod
    def preflight(settings: dict[str, Any]) -> dict[str, Any]:
        """Refuse an unknown language, and spell an alias as the language's name."""
        return pin_language(settings)

    def programs(self) -> list[Item]:
        """Return the programs, each with any tests and reference."""
        path = self.path or PROGRAMS
        reader = _CodeReader(self.context, self.encoding, self.queries, self.problems)
        counts = self.context.counts
        is_run = earlier_runs.is_run(path)
        if is_run:
            programs = earlier_runs.programs_of_run(path, reader.tasks, self.language, self.context)
            items = [
                replace(item, resolved_language=reader.languages.get(item.language))
                for item in programs
            ]
        elif is_table(path):
            rows = reader.files.rows(path, _CODE)
            items = reading.row_items(rows, lambda row, item: reader.row(row, item, self.language))
        else:
            items = reader.source_files(path, counts)
        if not items:
            raise ConfigError(
                f"data.path={path} has no code. Give files in {', '.join(reader.languages)}, a "
                "table with the column 'code', or a run of bench, passk or repair."
            )
        if self.tests:
            items = _with_tests(
                items, reader.source_files(self.tests, counts), self.tests.is_file()
            )
        elif path.is_dir() and not is_run:
            items = _with_tests(items, items, one_for_all=False)
        if self.reference:
            references = reader.source_texts(self.reference, counts)
            items = [_with_reference(item, references, self.reference.is_file()) for item in items]
        return items if self.path else reading.as_examples(items)


@register("data", "suites")
@dataclass
class SuiteFiles:
    """Python tests from data.path, with the code that they test. By default, a few."""

    context: Context
    path: Annotated[Path | None, reads("path", SUITES)] = None
    #: The code under test: one file for all, or a folder. By default, data.path.
    code: Annotated[Path | None, reads("code")] = None
    #: Problems whose solutions are the code under test, by `task_id`.
    problems: Annotated[Path | None, reads("problems")] = None
    #: A folder of faulty versions of one file, to use in place of generated mutants.
    mutants: Annotated[Path | None, reads("mutants")] = None
    #: Of every file. By default, chardet chooses one for each.
    encoding: Encoding = None

    def suites(self) -> list[Item]:
        """Return the suites that have code to test, in a language whose tests can be traced."""
        path = self.path or SUITES
        reader = _CodeReader(self.context, self.encoding, None, self.problems)
        given = self._from_table(path, reader) if is_table(path) else self._from_files(path, reader)
        with_code = [item for item in given if item.text.strip()]
        items = [item for item in with_code if item.code_language.has(TRACING)]
        self.context.counts["skipped_tests_without_code"] += len(given) - len(with_code)
        self.context.counts["skipped_other_language"] += len(with_code) - len(items)
        if not items:
            traced = [name for name, language in languages().items() if language.has(TRACING)]
            raise ConfigError(
                f"data.path={path} has no tests in {' or '.join(traced)} with code to test. Name "
                "the files NAME.py and test_NAME.py, set data.code, or give a table with 'code' "
                "and 'tests'."
            )
        if self.mutants:
            mutants = tuple(reader.source_texts(self.mutants, self.context.counts).values())
            if not mutants or len({item.text for item in items}) > 1:
                raise ConfigError(
                    "data.mutants must hold source files, all versions of the one file under test. "
                    "For several, give a table with the column 'mutants'."
                )
            items = [replace(item, mutants=mutants) for item in items]
        return items if self.path else reading.as_examples(items)

    def _from_table(self, path: Path, reader: "_CodeReader") -> list[Item]:
        if self.code and self.code.is_dir():
            raise ConfigError("With a table in data.path, data.code must be one file. Name it.")
        shared = reader.source_files(self.code, Counter())[0] if self.code else None

        def complete(row: Row, item: Item) -> Item:
            item = reader.row(row, item, _DEFAULT_LANGUAGE)
            tests = without_reasoning(row.text(*_TESTS))
            if "```" in tests and item.code_language.has(TRACING):
                # Without its own copy of the function, which it would test in place of the code.
                entry_point = reader.tasks.get(item.group, Task()).entry_point
                tests = extract_tests(tests, language=item.code_language, entry_point=entry_point)
            return replace(
                item,
                text=shared.text if shared else item.text or item.reference,
                tests=tests,
                module=shared.module if shared else item.module,
                mutants=tuple(row.texts("mutants")),
            )

        return reading.row_items(reader.files.rows(path, _TESTS), complete)

    def _from_files(self, path: Path, reader: "_CodeReader") -> list[Item]:
        """Pair each test file with the file of its subject's name that lies nearest to it."""
        files = reader.source_files(path, self.context.counts)
        code = files
        if self.code or path.is_file():
            code = reader.source_files(self.code or path.parent, Counter())
        by_stem: dict[str, list[Item]] = {}
        for file in code:
            by_stem.setdefault(PurePosixPath(file.path).stem, []).append(file)
        named = {stem: Candidates(alike) for stem, alike in by_stem.items()}
        suites = []
        for file in files:
            if (subject := _subject(file.path)) or path.is_file():
                tested = replace(file, text="")
                if code and self.code and self.code.is_file():
                    tested = code[0]
                elif subject in named:
                    tested = named[subject].nearest(file.path)
                suites.append(replace(tested, id=file.id, path=file.path, tests=file.text))
        return suites


@dataclass
class _CodeReader:
    """Makes items of source files and of rows."""

    context: Context
    encoding: str | None
    queries: Path | None
    problems: Path | None

    @property
    def files(self) -> reading.Reader:
        return reading.Reader(self.context, self.encoding)

    @cached_property
    def languages(self) -> dict[str, Language]:
        return languages(self.queries)

    @cached_property
    def tasks(self) -> dict[str, Task]:
        if not self.problems:
            return {}
        return earlier_runs.read_tasks(self.problems, self.context, self.encoding)

    def source_texts(self, root: Path, counts: Counter[str]) -> dict[str, str]:
        return self.files.texts(root, counts, lambda file: by_suffix(file.name, self.languages))

    def source_files(self, root: Path, counts: Counter[str]) -> list[Item]:
        if root.is_file() and not by_suffix(root.name, self.languages):
            raise ConfigError(
                f"{root} is no table, and no source in {', '.join(self.languages)}. Rename it, or "
                "add its language."
            )
        return [
            _in_language(Item(id=name, group=name, path=name, text=text), language)
            for name, text in self.source_texts(root, counts).items()
            if (language := by_suffix(name, self.languages, text))
        ]

    def row(self, row: Row, item: Item, default_language: str) -> Item:
        if self.tasks and item.group not in self.tasks:
            raise row.error(f"data.problems has no task '{item.group}'. Check its id.")
        task = self.tasks.get(item.group, Task())
        language = row.require_language(
            self.languages, item.path, task.language or default_language
        )
        column, _ = row.value(*_CODE)
        program = read_program(
            row.text(*_CODE),
            language=language,
            entry_point=task.entry_point,
            stub=task.stub,
            is_completion=column == "completion",
            keep_broken=True,
        )
        item = _in_language(item, language)
        return replace(
            item,
            text=program.code,
            task=item.task or task.statement,
            tests=row.text(*_TESTS) or task.tests,
            reference=row.text(*reading.REFERENCE) or task.reference,
            module=reading.label(row, "module") or item.module,
        )


def _in_language(item: Item, language: Language) -> Item:
    module = language.part(TESTING).module_name(item.path) if language.has(TESTING) else ""
    return replace(item, language=language.name, resolved_language=language, module=module)


def _with_tests(items: list[Item], files: list[Item], one_for_all: bool) -> list[Item]:
    """Give each program the nearest of the files that is named as its test."""
    if one_for_all and files:
        return [replace(item, tests=files[0].text) for item in items]
    by_subject: dict[tuple[str, str], list[Item]] = {}
    for file in files:
        if subject := _subject(file.path):
            by_subject.setdefault((subject, file.language), []).append(file)
    named = {subject: Candidates(alike) for subject, alike in by_subject.items()}
    paired = []
    for item in items:
        tests = named.get((PurePosixPath(item.path).stem, item.language))
        paired.append(replace(item, tests=tests.nearest(item.path).text) if tests else item)
    return paired


def _with_reference(item: Item, references: dict[str, str], one_for_all: bool) -> Item:
    """Give a program the reference whose path its own ends in. What comes before is its model."""
    name = next((ending for ending in _endings(item.path) if ending in references), "")
    only = next(iter(references.values())) if one_for_all else ""
    item = replace(item, reference=only or references.get(name, item.reference))
    if name and name != item.path:
        return replace(item, model=item.model or item.path.removesuffix(f"/{name}"), group=name)
    return item


def _subject(path: str) -> str:
    """Return the stem of the file that a test file of this name tests, or "" for any other."""
    stem = PurePosixPath(path).stem
    subject = stem.removeprefix("test_").removesuffix("_test").removesuffix("Test")
    return subject if subject != stem else ""


def _endings(path: str) -> Iterator[str]:
    parts = path.split("/")
    return ("/".join(parts[start:]) for start in range(len(parts)))
