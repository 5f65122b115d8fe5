"""Each signal by itself, and the text that they all ask about."""

from dataclasses import dataclass, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codelantern.components.contamination.document import MOST_TEST_CHARACTERS, document_of
from codelantern.components.contamination.reference import DEFAULT_REFERENCE, choose_reference
from codelantern.components.contamination.signals import Subject, Task
from codelantern.components.contamination.signals.likelihood import LikelihoodRatio, PartLikelihood
from codelantern.components.contamination.signals.recall import MaskedRecall
from codelantern.components.contamination.signals.recitation import Recitation
from codelantern.components.data.problem import Problem
from codelantern.components.models.backend import Abilities
from codelantern.components.models.hf.backend import HuggingFace

STUB = '''def widest(gaps: list) -> int:
    """Return the widest gap.
    >>> widest([4, 19, 7])
    19
    """
'''
BODY = "    best_so_far = 0\n    for gap in gaps:\n        best_so_far = max(best_so_far, gap)\n"
TASK = Problem(
    id="widest",
    stub=STUB,
    entry_point="widest",
    solution=STUB + BODY + "    return best_so_far\n",
    tests="assert widest([4, 19, 7]) == 19\nassert abs(widest([83, (2), 55]) - 83) < 1\n"
    "assert widest([]) == 0",
)
INSTRUCT = "HuggingFaceTB/SmolLM2-135M-Instruct"
code = st.text("ab(1)[]\"' \n=,#", max_size=60)


@dataclass
class Unasked:
    style: str

    def identity(self):
        return {"name": "unasked", "revision": "0123456789ab"}

    def abilities(self):
        return Abilities(self.style)


def drafts(problem, model, context):
    work = MaskedRecall().calls([document_of(problem)], Subject(model), context)
    return {request.draft: request for _, requests in work for request in requests}


def test_a_stub_belongs_to_the_statement():
    document = document_of(TASK)
    assert document.text.startswith(TASK.solution)
    assert document.part("statement") == STUB.strip()
    assert document.part("solution").lstrip("\n").startswith(BODY)
    assert document.part("tests") == TASK.tests


def test_long_tests_are_cut_at_a_line():
    document = document_of(replace(TASK, tests="assert widest([1]) == 1\n" * 500))
    assert document.is_truncated and len(document.part("tests")) <= MOST_TEST_CHARACTERS
    assert document.text.endswith("== 1")


def test_only_what_cannot_be_worked_out_or_copied_is_masked(context):
    asked = drafts(TASK, Unasked("cloze"), context)
    assert set(asked) == {"[4, 19, 7]", "best_so_far", "[83, (2), 55]"}
    for answer, request in asked.items():
        assert answer not in request.messages[0][1]


@given(statement=code, stub=code, solution=code, tests=code)
def test_any_gap_is_a_piece_of_the_document(make_context, statement, stub, solution, tests):
    problem = Problem(id="any", statement=statement, stub=stub, solution=solution, tests=tests)
    for answer, request in drafts(problem, Unasked("left_to_right"), make_context()).items():
        assert document_of(problem).text.startswith(request.prompt + answer)


@pytest.mark.parametrize(
    ("answer", "low", "high"),
    [
        (TASK.solution, 1, 1),
        ("def widest(gaps: list) -> int:\n" + BODY + "    # done\n    return  best_so_far", 1, 1),
        (TASK.solution.replace("best_so_far", "best"), 0.1, 0.7),
        (STUB + "    return max(gaps, default=0)\n", 0, 0),
        (STUB, 0, 0),
        ("", 0, 0),
    ],
)
def test_recitation_counts_only_what_the_model_wrote(context, answer, low, high):
    (reading,) = Recitation().read([Task(document_of(TASK), (answer,))], Subject(None), context)
    assert low <= reading.values["recitation"] <= high


def test_a_real_model_finds_a_well_known_task_more_likely(hub, context):
    hub(INSTRUCT)
    famous = Problem(
        id="famous",
        statement="Return the factorial of a number.",
        solution="def factorial(n):\n    if n == 0:\n        return 1\n"
        "    return n * factorial(n - 1)",
        tests="assert factorial(5) == 120",
    )
    obscure = Problem(
        id="obscure",
        statement="Return the eel toll of a barge.",
        solution="def qz_toll(keel):\n    if keel == 83:\n        return 7\n    return keel ^ 19",
        tests="assert qz_toll(371) == 352",
    )
    tasks = [Task(document_of(problem)) for problem in (famous, obscure)]
    model = HuggingFace(context, INSTRUCT)
    known, unknown = PartLikelihood().read(tasks, Subject(model), context)
    assert len(known.values) == 3
    assert all(unknown.values[name] < value < 0 for name, value in known.values.items())
    against_itself, _ = LikelihoodRatio().read(tasks, Subject(model, model), context)
    assert list(against_itself.values.values()) == [0, 0, 0]
    assert list(against_itself.covariates.values()) == list(known.values.values())


def test_there_is_a_default_reference_only_where_it_is_safe(hub, scripted, context):
    hub(INSTRUCT)
    hub(DEFAULT_REFERENCE[0])
    model = HuggingFace(context, INSTRUCT)
    unnamed = HuggingFace(context)
    assert choose_reference(model, unnamed, False).name == DEFAULT_REFERENCE[0]
    assert choose_reference(model, unnamed, True) is None
    assert choose_reference(model, model, False) is None
    assert choose_reference(scripted("").backend(route="chat"), unnamed, False) is None
