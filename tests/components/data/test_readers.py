"""What every reader must do alike."""

import csv
from pathlib import Path

import pytest

from codelantern import ConfigError
from codelantern.components.data.text import Encoding
from codelantern.config.catalog import Catalog
from codelantern.config.schema import schema_of

WORDS = "Назовите столицу Франции и сумму двух чисел"
CODE = f"def f(x):\n    return x + '{WORDS}'\n"
#: For each reader, the method that reads, and a row that it takes.
READERS = {
    "corpus": ("files", {"path": "a.py", "repo": "r", "code": CODE}),
    "snippets": ("snippets", {"language": "py", "author": "a", "code": CODE}),
    "problems": ("problems", {"id": 1, "language": "Python3", "statement": WORDS}),
    "bugs": ("bugs", {"id": 1, "language": "PY", "buggy": CODE, "fixed": "pass"}),
    "prompt_table": ("whole", {"input": WORDS, "expected": "Paris"}),
}


@pytest.fixture(scope="module")
def components():
    known = Catalog((), ()).registry
    return {name: known.find("data", name).load() for name in known.names("data")}


def test_every_data_component_takes_an_encoding(components):
    for name, component in components.items():
        settings = schema_of(component).settings
        if not settings:  # it reads only embedded data
            continue
        setting = settings.get("encoding")
        assert setting and (setting.annotation, setting.default) == (Encoding, None), name


@pytest.mark.parametrize("name", READERS)
def test_a_table_in_another_encoding_is_read_and_named(components, context, name):
    method, row = READERS[name]
    with Path("a.csv").open("w", encoding="cp1251", newline="") as stream:
        csv.writer(stream, delimiter=";").writerows([map(str.upper, row), row.values()])

    def read(**settings):
        contents = getattr(components[name](context, Path("a.csv"), **settings), method)()
        return repr(list(getattr(contents, "scripts", contents)))

    assert WORDS in read()
    assert context.warnings == [
        "1 file was not UTF-8. Read a.csv as cp1251. If that is wrong, set data.encoding, or "
        "save them all as UTF-8 and leave it unset."
    ]
    assert WORDS.encode("cp1251").decode("cp1252") in read(encoding="cp1252")
    with pytest.raises(ConfigError, match="bytes that are not utf-8"):
        read(encoding="utf-8")
