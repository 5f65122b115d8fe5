"""What a person sees in the terminal: progress on stderr, and results on stdout."""

import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, Task, TaskID
from rich.table import Table
from rich.text import Text

_SECONDS_BETWEEN_LINES = 20
#: A bar inside another is shown only if it lasts this long.
_SECONDS_HIDDEN = 1


class _Bars:
    """The open progress bars, outermost first. They share one display, or one line of a log."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.display: Progress | None = None
        self.last_line = 0.0

    @contextmanager
    def joined(self) -> Iterator[Progress]:
        """Yield the display for adding a task, and start it if this is the first."""
        with self.lock:
            if self.display is None:
                console = Console(stderr=True)
                columns = (*Progress.get_default_columns(), MofNCompleteColumn())
                is_log = not (console.is_terminal or console.is_jupyter)
                self.display = Progress(*columns, console=console, transient=True, disable=is_log)
                self.display.start()
                self.last_line = time.monotonic()
            yield self.display

    def leave(self, display: Progress, task: TaskID) -> None:
        with self.lock:
            display.remove_task(task)
            if display is self.display and not display.tasks:
                self.close()

    def close(self) -> None:
        with self.lock:
            display = self.display
            self.display = None
            if display and not display.disable:
                display.stop()


_BARS = _Bars()


def say(text: str, style: str = "", error: bool = False, wrap: bool = False) -> None:
    """Print text on stdout, or with `error` on stderr. It is never read as markup."""
    display = _BARS.display
    console = display.console if error and display and not display.disable else None
    (console or Console(stderr=error)).print(_inert(text, style), soft_wrap=not wrap)


def show_table(columns: Sequence[str], rows: Sequence[Sequence[str]], turn: bool = False) -> None:
    """Print a table. With `turn`, one that has too many columns is shown on its side."""
    if turn and len(columns) > 6 and len(rows) < len(columns):
        columns, *rows = zip(columns, *rows, strict=True)
    table = Table(box=box.SIMPLE_HEAD)
    for column in columns:
        table.add_column(_inert(column), overflow="fold")
    for row in rows:
        table.add_row(*map(_inert, row))
    Console().print(table)


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Show progress, and yield a function that takes how many more items are done.

    A terminal gets a bar. A log file gets a line now and then, which has every open bar.
    """
    start = time.monotonic()
    with _BARS.joined() as display:
        is_outermost = not display.tasks
        task = display.add_task(label, total=total, visible=is_outermost)

    def advance(more: int) -> None:
        now = time.monotonic()
        with _BARS.lock:
            display.advance(task, more)
            if now - start > _SECONDS_HIDDEN:
                display.update(task, visible=True)
            if display.disable and now - _BARS.last_line > _SECONDS_BETWEEN_LINES:
                _BARS.last_line = now
                say("; ".join(_count(bar) for bar in display.tasks if bar.visible), error=True)

    try:
        yield advance
    finally:
        _BARS.leave(display, task)


def close_bars() -> None:
    """Take down every bar. A traceback can keep one open, in a loop that its error has left."""
    _BARS.close()


def _count(bar: Task) -> str:
    return f"{bar.description}: {bar.completed:.0f}" + (f" of {bar.total}" if bar.total else "")


def _inert(text: str, style: str = "") -> Text:
    """Replace control characters, so that text from a file or model cannot steer the terminal."""
    return Text(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text), style)
