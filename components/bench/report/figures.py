"""The figures of a search: the capability map, concept pairs, and the growth of the tree."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from codelantern.components.bench.metrics import cell_name
from codelantern.components.bench.search import Search
from codelantern.components.bench.space import Space, spoken
from codelantern.findings import Estimate, Figure, Metrics

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def capability_map(space: Space, metrics: Metrics) -> Figure:
    """Return a heat map of each concept at each difficulty."""

    def rate(name: str) -> Estimate:
        return Estimate(metrics[name], groups=int(metrics[f"{name}_challenges"] or 0))

    squares = [
        [rate(cell_name(concept, difficulty)) for difficulty in space.difficulties]
        for concept in space.concepts
    ]
    recalled = [
        (x, y)
        for y, concept in enumerate(space.concepts)
        for x, difficulty in enumerate(space.difficulties)
        if metrics.get(f"{cell_name(concept, difficulty)}_recalled")
    ]

    def draw(axes: "Axes") -> None:
        _heat_map(axes, space.concepts, space.difficulties, squares, counts=True)
        for x, y in recalled:
            axes.plot(x + 0.4, y, "*", color="black")

    note = (
        "Success at the first attempt, with the number of distinct challenges in brackets. A pale "
        "cell rests on few. A blank one was not visited, which says nothing about it."
    )
    if recalled:
        note += " A star marks one with a success on a challenge that it appears to have seen."
    return Figure("Capability map", draw, note)


def pair_map(space: Space, pairs: dict[tuple[str, ...], Estimate]) -> Figure:
    """Return a heat map of each pair of concepts."""
    squares = [
        [pairs.get(tuple(sorted((row, column))), Estimate()) for column in space.concepts]
        for row in space.concepts
    ]
    return Figure(
        "Concept pairs",
        lambda axes: _heat_map(axes, space.concepts, space.concepts, squares, counts=False),
        "Percent solved at the first attempt, at nodes that hold both. Difficulties are pooled.",
    )


def growth(search: Search) -> Figure:
    """Return a plot of the tree's nodes against its visits, by phase."""

    def draw(axes: "Axes") -> None:
        history = search.history
        points = [(0, len(search.tree.starts)), *((past.visits, past.nodes) for past in history)]
        for phase in (1, 2, 3):
            if rounds := [index for index, past in enumerate(history) if past.phase == phase]:
                line = zip(*points[rounds[0] : rounds[-1] + 2], strict=True)
                axes.plot(*line, marker=".", color=f"C{phase - 1}", label=f"phase {phase}")
        axes.set(xlabel="visits", ylabel="nodes", ylim=(0, None))
        axes.locator_params(integer=True)
        axes.legend(loc="lower right")

    return Figure("Tree growth", draw, "Phase 1 grows where the model succeeds, 2 where it fails.")


def _heat_map(
    axes: "Axes",
    rows: Sequence[str],
    columns: Sequence[str],
    squares: Sequence[Sequence[Estimate]],
    counts: bool,
) -> None:
    from matplotlib import colormaps
    from matplotlib.patches import Rectangle

    for y, row in enumerate(squares):
        for x, square in enumerate(row):
            if (rate := square.value) is not None:
                count = square.groups
                colour = colormaps["RdYlBu"](0.15 + 0.7 * rate, min(1.0, 0.25 + 0.15 * count))
                axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, fc=colour, ec="white"))
                text = f"{rate:.0%} ({count})" if counts else f"{100 * rate:.0f}"
                axes.text(x, y, text, ha="center", va="center", fontsize=7.5)
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if len(columns) > 5 else {}
    axes.set_xticks(range(len(columns)), map(spoken, columns), fontsize=8, **slant)
    axes.set_yticks(range(len(rows)), map(spoken, rows), fontsize=8)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
