"""What each command does and prints. Each returns its exit status."""

from argparse import Namespace

from codelantern.console import say, show_table
from codelantern.errors import ConfigError, nearest
from codelantern.presets import Presets
from codelantern.registry import built_in


def list_(options: Namespace) -> int:
    presets = Presets()
    lines: dict[str, dict[str, str]] = {"experiment": {}}
    for group, names in presets.groups.items():
        lines.setdefault(group, {}).update({name: presets.summary(group, name) for name in names})
    for entry in built_in().entries.values():
        of_kind = lines.setdefault(entry.kind, {})
        of_kind[entry.name] = entry.summary or of_kind.get(entry.name, "")
    for kind in options.words:
        if kind not in lines:
            raise ConfigError(f"'{kind}' is not a kind. {nearest(kind, lines)}")
    rows = [
        (f"{kind}={name}", summary)
        for kind in options.words or [kind for kind in lines if kind != "study"]
        for name, summary in sorted(lines[kind].items())
    ]
    width = max(len(choice) for choice, _ in rows)
    for choice, summary in rows:
        say(f"{choice:{width}}  {summary}".rstrip())
    return 0


def check(options: Namespace) -> int:
    from codelantern.api import plan
    from codelantern.run_folder import config_text

    say(config_text(plan(options.words, options.allow).resolved) + "# The config is valid.")
    return 0


def run(options: Namespace) -> int:
    from codelantern.api import plan
    from codelantern.findings import interval, shown
    from codelantern.run_folder import read_state
    from codelantern.runner import execute

    result = execute(plan(options.words, options.allow), built_in())
    state, metrics = read_state(result.run_dir), result.metrics
    for warning in state["warnings"]:
        say(warning, "yellow", wrap=True)
    for paragraph in state["answer"][:1]:
        say(paragraph, wrap=True)
    show_table(
        ["metric", "value", "95% interval"],
        [
            [name, shown(metrics.get(name)), interval(metrics, name)]
            for name in [*state["headline"], *state["counts"]]
        ],
    )
    say(f"Report: {result.report}")
    return 0
