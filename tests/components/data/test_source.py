import pytest
from hypothesis import given
from hypothesis import strategies as st

from codelantern.components.data.source import (
    MAX_BYTES,
    Unreadable,
    decode,
    normalise,
    read_source,
)


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"), max_size=20),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_text_survives_any_encoding_and_line_end(text, encoding, line_end):
    text = f"x = 1\n# {text}\n"
    assert normalise(decode(text.replace("\n", line_end).encode(encoding))) == text


@given(st.binary(max_size=60))
def test_any_bytes_give_text_that_can_be_parsed(data):
    assert b"\r" not in normalise(decode(data)).encode()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("café = 'naïve'\n", "latin-1"),
        ("price = '5 €'\n", "cp1252"),
        ("café = 1\n", "utf-16-le"),
        ("café = 1\n", "utf-16-be"),
        ("#!/bin/sh\n# coding: koi8-r\nx = 'привет'\n", "koi8-r"),
        ("# coding: latin-1\nconverted = 'é'\n", "utf-8"),
        ("# coding: nonsense\nx = 'é'\n", "latin-1"),
    ],
)
def test_encodings_without_a_mark(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("data", "reason"), [(b"\x7fELF\x02\x01\x01\0\0\0\0", "binary"), (None, "too_large")]
)
def test_refusals_give_their_reason(tmp_path, data, reason):
    (tmp_path / "a.py").write_bytes(data or b"#" * (MAX_BYTES + 1))
    with pytest.raises(Unreadable, match=reason):
        read_source(tmp_path / "a.py")
