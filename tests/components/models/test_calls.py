from dataclasses import asdict, replace

import pytest

from codelantern.components.models.backend import Completion, Failure, Request
from codelantern.components.models.calls import CHUNK, Caller, complete
from codelantern.context import ShardDone
from codelantern.report.console import close_bars
from codelantern.store.files import digest


class Echo:
    def __init__(self, revision="1", fails=(), dies_after=None):
        self.revision = revision
        self.fails = fails
        self.dies_after = dies_after
        self.asked = []

    def identity(self):
        return {"name": "echo", "revision": self.revision}

    def generate(self, requests):
        if self.dies_after is not None and len(self.asked) >= self.dies_after:
            raise KeyboardInterrupt
        self.asked += requests
        return [
            Failure("down")
            if request.prompt in self.fails
            else Completion(request.prompt, "stop", 3, 2)
            for request in requests
        ]


@pytest.mark.parametrize(("revision", "calls"), [("1", 1), ("0123456789abcdef", 0)])
def test_two_names_share_answers_only_if_their_revision_is_a_hash(revision, calls, context):
    first, second = Echo(revision), Echo(revision)
    second.identity = lambda: {"name": "other", "revision": revision}
    for model in (first, second, first, second):
        complete(model, [Request(prompt="a")], context)
    assert (len(first.asked), len(second.asked)) == (1, calls)


def test_a_call_is_paid_for_once(context):
    model = Echo()
    requests = [Request(prompt=text) for text in "aba"]
    first = complete(model, requests, context)
    assert [answer.text for answer in first] == ["a", "b", "a"]
    assert complete(model, requests, context) == first
    assert len(model.asked) == 2
    assert context.usage == {
        "model_calls": 2,
        "cached_calls": 2,
        "prompt_tokens": 6,
        "completion_tokens": 4,
    }


@pytest.mark.parametrize(
    "change",
    [
        {"prompt": "b"},
        {"suffix": ""},
        {"messages": (("user", "a"),)},
        {"max_tokens": 3},
        {"temperature": 0.5},
        {"stop": ("\n",)},
        {"sample": 1},
        {"until": "b"},
        {"heal": True},
    ],
)
def test_every_field_is_in_the_key(context, change):
    model = Echo()
    request = Request(prompt="a")
    complete(model, [request], context)
    complete(model, [replace(request, **change)], context)
    assert len(model.asked) == 2


def test_a_draft_is_not_in_the_key_and_released_keys_still_hold(context):
    model = Echo()
    key = [digest({"revision": "1"}), {"prompt": "a", "suffix": "b", "max_tokens": 48}]
    context.cache.put("calls", key, asdict(stored := Completion("old", "stop", 1, 1)))
    request = Request(prompt="a", suffix="b", max_tokens=48, draft="c")
    assert complete(model, [request], context) == [stored]


def test_other_weights_get_no_old_answers(context):
    complete(Echo("1"), [Request(prompt="a")], context)
    complete(newer := Echo("2"), [Request(prompt="a")], context)
    assert len(newer.asked) == 1


def test_a_failure_is_counted_and_asked_again(context):
    requests = [Request(prompt="a"), Request(prompt="b")]
    assert complete(Echo(fails="b"), requests, context)[1] == Failure("down")
    assert context.counts["failed_model_call"] == 1
    complete(mended := Echo(), requests, context)
    assert mended.asked == requests[1:]


def test_an_interruption_keeps_the_finished_calls(context):
    requests = [Request(prompt=str(number)) for number in range(300)]
    with pytest.raises(KeyboardInterrupt):
        complete(first := Echo(dies_after=1), requests, context)
    complete(second := Echo(), requests, context)
    assert first.asked and first.asked + second.asked == requests


@pytest.mark.parametrize("damage", ["cut", [1], "a", {"text": 1}, {"a": 1}])
def test_a_damaged_entry_is_asked_again(context, damage):
    requests = [Request(prompt="a")]
    answers = complete(Echo(), requests, context)
    if damage == "cut":
        [journal] = context.folder.glob("**/calls/*/*.journal")
        journal.write_bytes(journal.read_bytes()[:-9])
    else:
        context.cache.put("calls", [digest({"revision": "1"}), {"prompt": "a"}], damage)
    model = Echo()
    assert complete(model, requests, context) == complete(model, requests, context) == answers
    assert model.asked == requests


def test_an_answer_that_is_not_valid_unicode_is_cached(context):
    model = Echo()
    for _ in range(2):
        assert complete(model, [Request(prompt="\ud83d")], context)[0].text == "\ud83d"
    assert len(model.asked) == 1


def test_complete_ends_a_shard_and_a_caller_does_not(context):
    shard = replace(context, _shard=(1, 2))
    requests = [Request(prompt=str(number)) for number in range(CHUNK + 2)]
    model = Echo()
    with pytest.raises(ShardDone):
        complete(model, requests, shard)
    assert model.asked == requests[CHUNK:]
    assert len(Caller(model, shard).complete(requests, "Asking")) == len(requests)


class Trickle(Echo):
    """Hands over its answers one by one, the last request's first."""

    def stream(self, work):
        self.given = len(work)
        for index in reversed(range(len(work))):
            yield index, self.generate([work[index]])[0]


def test_a_streaming_back_end_loses_no_answer_that_ended(context):
    requests = [Request(prompt=str(number)) for number in range(300)]
    with pytest.raises(KeyboardInterrupt):
        complete(first := Trickle(dies_after=7), requests, context)
    answers = complete(second := Trickle(), requests, context)
    assert (first.given, second.given) == (300, 293)
    assert [answer.text for answer in answers] == [request.prompt for request in requests]


def test_progress_moves_with_each_answer_inside_a_study_s_own_loop(context, monkeypatch, capsys):
    monkeypatch.setattr("codelantern.report.console._SECONDS_BETWEEN_LINES", -1)
    monkeypatch.setattr("codelantern.report.console._SECONDS_HIDDEN", -1)
    abandoned = context.track("Abandoned", [1])
    next(abandoned)
    close_bars()
    for batch in context.batches("Repairing", [Request(prompt=text) for text in "abc"], 3):
        Caller(Trickle(), context).complete(batch)
    lines = [f"Repairing: 0 of 3; Asking the model: {done} of 3" for done in range(4)]
    assert list(dict.fromkeys(capsys.readouterr().err.splitlines())) == [
        *lines,
        "Repairing: 3 of 3",
    ]


class Rounding(Trickle):
    """Its answers show the size of their batch, as those in 16 bits may."""

    def depends_on_batch(self):
        return True

    def stream(self, work):
        for index, answer in super().stream(work):
            yield index, replace(answer, text=f"{answer.text} among {len(work)}")


def test_an_answer_that_depends_on_its_batch_does_not_depend_on_the_cache(make_context):
    requests = [Request(prompt=str(number)) for number in range(CHUNK + 3)]
    expected = complete(Rounding(), requests, make_context())
    assert {answer.text.split()[-1] for answer in expected} == {str(CHUNK), "3"}
    context = make_context()
    assert complete(Rounding(), requests[:1], context)[0].text == "0 among 1"
    with pytest.raises(KeyboardInterrupt):
        complete(Rounding(dies_after=CHUNK + 1), requests, context)
    assert Caller(Rounding(), context).uncached(requests) == requests[CHUNK:-1]
    assert complete(resumed := Rounding(), requests, context) == expected
    assert set(resumed.asked) == set(requests[CHUNK:])
    complete(drafted := Rounding(), [replace(requests[0], draft="0")], context)
    assert drafted.asked
