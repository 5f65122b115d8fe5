"""`for` becomes `while`, and `while` becomes `for`.

The body stays the body of a loop, and the next item is fetched before it. So `break`, `continue`,
`finally` and a `StopIteration` in the body all keep their meaning.
"""

import ast
from dataclasses import dataclass, field

from codelantern.components.code.transform.source import APPLIED, Source, Tally
from codelantern.components.languages.python.transform import range_loops
from codelantern.components.languages.python.transform.layout import Editor, Pieces
from codelantern.components.languages.python.transform.parsed import LOOPS, Loop, jumps, walk
from codelantern.components.languages.python.transform.scopes import Scopes
from codelantern.components.languages.python.transform.temporaries import (
    FreshNames,
    is_guarded,
    reason_to_skip,
)

#: Python compiles at most this many loops, `try` and `with` blocks inside each other.
MAX_BLOCKS = 20
#: The most blocks that each kind of statement opens, once it is rewritten.
_BLOCKS = {**dict.fromkeys(LOOPS, 2), ast.AsyncFor: 4, ast.Try: 3, ast.TryStar: 3}
_DISPLAYS = (ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.ListComp, ast.SetComp)
_VIEWS = ("items", "keys", "values", "split", "splitlines")
_LOOSER_THAN_NOT = (ast.BoolOp, ast.IfExp, ast.Lambda, ast.Compare)


def rewrite(source: Source, tally: Tally, kinds: tuple[type, ...] = LOOPS) -> Source:
    """Turn each loop of these kinds that is safe to change into the other kind."""
    editor = Editor(source)
    names = FreshNames(source.is_taken)
    for node in editor.parsed.statements:
        if isinstance(node, LOOPS) and isinstance(node, kinds):
            reason = _reason_to_skip(editor, node)
            tally[reason or APPLIED] += 1
            if not reason:
                _Rewrite(editor, names, node).apply()
    return editor.done()


def _reason_to_skip(editor: Editor, loop: Loop) -> str:
    """Return why a loop must stay as it is, or ""."""
    scopes = editor.scopes
    if reason := reason_to_skip(scopes, loop):
        return reason
    if editor.has_unusual_indentation(loop):
        return "unusual_indentation"
    if isinstance(loop, ast.While):
        needed = ["iter", "int"]
    elif isinstance(loop, ast.AsyncFor):
        needed = ["aiter", "anext", "StopAsyncIteration"]
    else:
        needed = [] if range_loops.literal_step(scopes, loop.iter) else ["iter", "next", "object"]
    if needed and not scopes.builtin(loop, *needed):
        return "shadowed_builtin"
    if isinstance(loop, ast.While):
        return ""
    match loop.iter:
        case ast.Call(ast.Name("iter"), [ast.Name("int"), ast.Constant(1)]):
            return "already_rewritten"
    adds_block = isinstance(loop, ast.AsyncFor) or _release(scopes, loop) == "finally"
    return "nested_too_deeply" if adds_block and _depth(scopes, loop) > MAX_BLOCKS else ""


def _depth(scopes: Scopes, loop: Loop) -> int:
    """Return an upper bound on the blocks open at once in a loop, after all are rewritten."""
    depths: dict[ast.AST | None, int] = {}
    for node in (*reversed(list(scopes.around(loop))), *walk(loop)):
        opened = _BLOCKS.get(type(node), 0) + len(getattr(node, "items", ()))
        depths[node] = depths.get(scopes.parents.get(node), 0) + opened
    return max(depths.values())


def _release(scopes: Scopes, loop: ast.For | ast.AsyncFor) -> str:
    """Return how to drop the iterator so that a generator closes as promptly: finally, del or "".

    A `finally` is exact. It is spared only for an object that something else holds, where no code
    in view could tell: the iterator then goes on `break`, or with the function's frame.
    """
    pending = [loop.iter]
    made = False
    inert = True
    while pending:
        node = pending.pop()
        if isinstance(node, _DISPLAYS):
            continue
        if scopes.calls(node, "range", "sorted", "list", "tuple", "set", "str"):
            continue
        if isinstance(node, ast.Call) and scopes.calls(node, "enumerate", "zip", "reversed"):
            pending += node.args
            continue
        inert = False
        view = isinstance(node, ast.Call) and getattr(node.func, "attr", "") in _VIEWS
        made |= not view and not isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
    if inert or not scopes.of[loop].is_local:
        return ""
    if made or is_guarded(scopes, loop) or scopes.defines_iterables:
        return "finally"
    return "del" if ast.Break in jumps(loop.body) else ""


@dataclass
class _Rewrite:
    """The rewrite of one loop, with its new lines, which are not yet indented."""

    editor: Editor
    names: FreshNames
    loop: Loop
    before: list[Pieces] = field(default_factory=list)
    first: list[Pieces] = field(default_factory=list)
    last: list[Pieces] = field(default_factory=list)
    temporaries: list[str] = field(default_factory=list)

    def apply(self) -> None:
        editor = self.editor
        loop = self.loop
        scopes = self.editor.scopes
        margin = editor.margin(loop)
        step = editor.step(loop, loop.body)
        release = ""
        if isinstance(loop, ast.While):
            head = self._endless(loop, step)
        elif isinstance(loop, ast.For) and (stride := range_loops.literal_step(scopes, loop.iter)):
            head = self._counted(loop, stride)
        else:
            head = self._fetching(loop, step)
            release = _release(scopes, loop)
        lines = [(margin, *line) for line in self.before]
        if release == "finally":
            lines.append((margin, "try:"))
            cleanup = [(margin, "finally:"), (margin, step, "del ", self.temporaries[0])]
            editor.follow(loop, cleanup, None)
            editor.shift(loop, loop, step)
        elif release or not scopes.of[loop].is_local:
            dropped = self.temporaries[:1] if release else self.temporaries
            editor.follow(loop, [(margin, "del ", ", ".join(dropped))], None)
        start = editor.start(loop)
        lines.append((editor.margin(loop), *head))
        editor.header(loop, editor.colon(loop, loop.body), lines, moved=self.first)
        if self.first or self.last:
            editor.begin(loop, loop.body, self.first, start)
            inner = editor.inner(loop, loop.body)
            editor.follow(loop.body[-1], [(inner, *line) for line in self.last], start)

    def _new(self, *preferred: str) -> str:
        self.temporaries.append(self.names.new(self.editor.scopes.of[self.loop], preferred))
        return self.temporaries[-1]

    def _leave(self, step: str) -> list[Pieces]:
        """Return the lines that end the loop normally. Its `else` becomes an `if` on a flag."""
        if not self.loop.orelse:
            return [(step, "break")]
        flag = self._new("finished", "completed", "exhausted")
        self.before.append((f"{flag} = False",))
        start = self.editor.word_after(self.loop.body[-1])
        self.editor.replace(start, start + len("else"), f"if {flag}")
        return [(step, f"{flag} = True"), (step, "break")]

    def _endless(self, loop: ast.While, step: str) -> Pieces:
        """Return the header of an endless `for`, which stands for a `while`."""
        if loop.orelse or not (isinstance(loop.test, ast.Constant) and loop.test.value == 1):
            test = self.editor.operand(loop.test, *_LOOSER_THAN_NOT, ast.UnaryOp, ast.BinOp)
            self.first += [("if not ", *test, ":"), *self._leave(step)]
        return (f"for {self._new('_', 'turn', 'attempt', 'tick')} in iter(int, 1)",)

    def _counted(self, loop: ast.For, stride: int) -> Pieces:
        """Return the header of a `while` on a counter, which stands for a `for` over a range."""
        editor = self.editor
        scopes = self.editor.scopes
        assert isinstance(loop.iter, ast.Call)
        bounds = loop.iter.args[:2]
        target_counts = range_loops.target_can_count(scopes, loop)
        target = editor.operand(loop.target)
        counter = target if target_counts else (self._new("counter", "position", "cursor"),)
        stop: Pieces
        if range_loops.are_integers(scopes, bounds):
            start = editor.operand(bounds[0]) if len(bounds) > 1 else ("0",)
            self.before.append((*counter, " = ", *start))
            stop = editor.operand(bounds[-1])
            if not range_loops.is_invariant(scopes, bounds[-1], loop):
                self.before.append((name := self._new("stop", "limit", "bound"), " = ", *stop))
                stop = (name,)
        else:
            name = self._new("steps", "span", "interval")
            self.before += [
                (name, " = ", *editor.operand(loop.iter)),
                (*counter, f" = {name}.start"),
            ]
            stop = (f"{name}.stop",)
        advance = (*counter, f" += {stride}" if stride > 0 else f" -= {-stride}")
        if target_counts:
            self.last.append(advance)
        else:
            self.first += [(*target, " = ", *counter), advance]
        return ("while ", *counter, " < " if stride > 0 else " > ", *stop)

    def _fetching(self, loop: ast.For | ast.AsyncFor, step: str) -> Pieces:
        """Return the header of a `while` that calls `next`, which stands for any other `for`."""
        editor = self.editor
        scopes = self.editor.scopes
        iterator = self._new("iterator", "remaining", "pending")
        item = self._new("item", "element", "entry")
        iterable = editor.operand(loop.iter, ast.Tuple)
        if isinstance(loop, ast.AsyncFor):
            self.before.append((f"{iterator} = aiter(", *iterable, ")"))
            self.first += [("try:",), (step, f"{item} = await anext({iterator})")]
            self.first += [("except StopAsyncIteration:",), *self._leave(step)]
            head = "while True"
        else:
            end = self._new("end", "done", "sentinel")
            self.before.append((f"{iterator}, {end} = iter(", *iterable, "), object()"))
            head = f"while ({item} := next({iterator}, {end})) is not {end}"
        self.first.append((*editor.operand(loop.target), f" = {item}"))
        symbols = [scopes.symbols[node] for node in walk(loop.target) if node in scopes.symbols]
        deleted = [
            binding
            for symbol in symbols
            for binding in symbol.bindings
            if binding not in scopes.dead
        ]
        if scopes.of[loop].is_local and any(
            isinstance(getattr(binding, "ctx", None), ast.Del) for binding in deleted
        ):
            self.first.append((f"del {item}",))
        return (head,)
