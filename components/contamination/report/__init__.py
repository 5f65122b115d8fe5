"""The report of a profile: the answer, the three questions, the tasks, and the run's limits."""

from codelantern.components.contamination.profile import Profile
from codelantern.components.contamination.report import answer, limits, questions, tasks
from codelantern.findings import Findings, Section

_HEADLINE = {
    "pass_at_1": "The score as it stands",
    "corrected_pass_at_1": "The estimated score, had the model not seen any task",
    "inflation": "The difference between the two",
    "seen_share": "The estimated share of the tasks that it has seen",
    "p_value": "The chance of this much evidence, if it had seen none",
    "flagged_tasks": "Tasks that it appears to have seen",
    "blind_auc": "Control: how well tasks are told from controls without the model. 0.5 is fair",
    "control_pass_at_1": "Control: the score on the controls",
}


def findings(profile: Profile, origin: str = "") -> Findings:
    """Write up a profile. `origin` says where its controls are from."""
    metrics = profile.metrics()
    return Findings(
        metrics,
        list(answer.paragraphs(profile, metrics, origin)),
        list(answer.warnings(profile)),
        _HEADLINE,
        [
            Section("The tasks, by evidence", list(tasks.parts(profile))),
            Section("Was it seen?", list(questions.seen(profile))),
            Section("Does the answer depend on that?", list(questions.dependence(profile))),
            Section("Would it be solved anyway?", list(questions.ability(profile))),
            Section("Are the controls fair?", list(questions.fairness(profile))),
            Section("What this run could not have detected", list(limits.paragraphs(profile))),
        ],
        outcomes=["passed", "seen_score", "flagged"],
        controls={"pass_at_1": ["corrected_pass_at_1", "control_pass_at_1"]},
    )
