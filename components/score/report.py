"""The report that the scoring experiments share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from codelantern import stats
from codelantern.components.score.items import Measure
from codelantern.components.score.summary import Summary, beats_control
from codelantern.findings import (
    Cell,
    Code,
    Figure,
    Findings,
    Fold,
    Metrics,
    Part,
    Section,
    Table,
    in_brief,
    interval,
    plural,
    shown,
    shown_p,
)
from codelantern.report.plots import plot_estimates

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_EXAMPLES = (
    "These are the embedded examples, which are model-written. Set data.path to score yours."
)
_MAX_ROWS = 500
MAX_DETAILS = 100


def findings(
    summary: Summary,
    noun: str,
    notes: Sequence[str] = (),
    sections: Sequence[Section] = (),
    more_metrics: Metrics | None = None,
    warnings: Sequence[str] = (),
) -> Findings:
    """Return a scoring study's findings. `noun` is what the items are, in the plural."""
    meanings = {measure.name: measure.meaning for measure in summary.measured}
    controlled = [measure for measure in summary.headline if measure.control in meanings]
    headline = [name for measure in summary.headline for name in (measure.name, measure.control)]
    answer = [*_headline_paragraphs(summary, noun, controlled), *notes]
    if any(item.is_example for item in summary.items):
        answer.append(_EXAMPLES)
    all_sections = [
        Section("By model", _model_parts(summary)),
        *sections,
        Section("Every measure", [_measures_table(summary)] if meanings else []),
        Section(noun.capitalize(), _item_parts(summary)),
    ]
    return Findings(
        summary.metrics | (more_metrics or {}),
        answer,
        [*warnings, *filter(None, (_control_warning(summary, measure) for measure in controlled))],
        {name: meanings[name] for name in headline if name in meanings} or {"items": noun},
        [section for section in all_sections if section.parts],
        outcomes=[measure.name for measure in summary.headline],
        controls={measure.name: [measure.control] for measure in controlled},
    )


def _headline_paragraphs(summary: Summary, noun: str, controlled: list[Measure]) -> list[str]:
    """Return a paragraph for the first headline measure, and one for the others."""
    if not summary.headline:
        return []
    metrics = summary.metrics
    sentences = []
    for measure in summary.headline:
        sentence = f"{measure.meaning}: {in_brief(metrics, measure.name)}"
        if measure in controlled:
            sentence += f", against {shown(metrics[measure.control])} for its baseline"
        sentences.append(f"{sentence}.")
    first, *others = sentences
    tasks = len({item.group for item in summary.items})
    first += f" These are means over {len(summary.items):,} {noun}, for {plural(tasks, 'task')}."
    if tasks < stats.MIN_GROUPS and not all(measure.rate for measure in summary.headline):
        others.append(f"Only shares have an interval with under {stats.MIN_GROUPS} tasks.")
    return [first, " ".join(others)] if others else [first]


def _control_warning(summary: Summary, measure: Measure) -> str:
    """Return a warning unless the measure beats its control."""
    gain = summary.gain(measure)
    if gain.value is None or beats_control(gain):
        return ""
    warning = (
        f"{measure.name} is not clearly above its baseline, {measure.control}: the difference is "
        f"{gain}"
    )
    if too_few := stats.too_few_groups(gain.groups, unit="tasks"):
        return f"{warning}. {too_few}"
    warning += f", with a p of {shown_p(gain.p_value)}."
    if stats.too_few_groups(gain.groups - 1):
        warning += f" With only {gain.groups} tasks, it would have to be above it on every one."
    return warning


def _measures_table(summary: Summary) -> Table:
    rows: list[list[Cell]] = [
        [
            Code(measure.name),
            summary.metrics[measure.name],
            interval(summary.metrics, measure.name),
            sum(map(len, summary.by_task(measure.name).values())),
            measure.meaning,
        ]
        for measure in summary.measured
    ]
    columns = ["Metric", "Mean", "95% interval", "Items", "Meaning"]
    return Table("", columns, rows, "A mean covers only the items for which it is defined.")


def _model_parts(summary: Summary) -> list[Part]:
    if not summary.models or not summary.headline:
        return []
    metrics = summary.metrics
    first = summary.headline[0]

    def draw(axes: "Axes") -> None:
        # Matplotlib would read a name between two dollar signs as a formula.
        names = [model.replace("$", r"\$") or "unnamed" for model in summary.models]
        estimates = [summary.mean(first, model) for model in summary.models]
        plot_estimates(axes, names, {first.name: estimates}, "horizontal bars")
        if (baseline := metrics.get(first.control)) is not None:
            axes.axvline(baseline, color="grey", linestyle="--", label=first.control)
        axes.set(xlabel=first.name)
        axes.legend()

    means: list[list[Cell]] = [
        [model, *(in_brief(metrics, f"{measure.name}_of_{slug}") for measure in summary.headline)]
        for model, slug in summary.models.items()
    ]
    return [
        Table("", ["Model", *(measure.name for measure in summary.headline)], means),
        Figure(f"{first.name} by model", draw, "With 95% intervals."),
        *_comparison_tables(summary, first.name),
    ]


def _comparison_tables(summary: Summary, name: str) -> list[Table]:
    if not (comparisons := summary.comparisons(name)):
        return []
    rows: list[list[Cell]] = [
        [f"{first} minus {second}", difference.groups, str(difference), shown_p(difference.p_value)]
        for first, second, difference in comparisons
    ]
    tasks = max(comparison.difference.groups for comparison in comparisons)
    note = (
        "On the tasks that both answered. The p-values have Holm's correction, and the intervals "
        f"have none. {stats.too_few_groups(tasks, len(comparisons), 'tasks')}"
    )
    columns = ["", "Tasks", "Difference", "p"]
    return [Table(f"Paired tests of {name}", columns, rows, note.rstrip())]


def _item_parts(summary: Summary) -> list[Part]:
    names = [measure.name for measure in summary.headline]
    pairs = list(zip(summary.items, summary.scores, strict=True))
    rows: list[list[Cell]] = [
        [item.id, *map(scored.values.get, names)] for item, scored in pairs[:_MAX_ROWS]
    ]
    folds = [
        Fold(item.id, scored.details, is_open=len(pairs) == 1)
        for item, scored in pairs
        if scored.details
    ]
    note = ""
    if len(pairs) > _MAX_ROWS or len(folds) > MAX_DETAILS:
        note = "Only the first are shown. records.jsonl has all."
    return [Table("", ["Item", *names], rows, note), *folds[:MAX_DETAILS]]
