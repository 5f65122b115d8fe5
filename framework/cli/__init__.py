"""The command line: reads the arguments, and turns each outcome into its exit status."""

import argparse
import atexit
import gc
import logging
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import metadata

from codelantern.errors import ConfigError, Stopped, nearest, storage_fault
from codelantern.run.garbage import rare_collections
from codelantern.run.interrupts import INTERRUPTED, interruptible

_USAGE = """
  codelantern experiment=NAME [KEY=VALUE ...]          run an experiment; -m sweeps
  codelantern check experiment=NAME [KEY=VALUE ...]    validate, and show every key
  codelantern list [KIND]                              experiments and components
  codelantern rerun RUN_DIR|FILE.yaml [KEY=VALUE ...]  repeat a run or a shared config
  codelantern compare DIR ...                          runs or sweeps side by side"""
_EPILOG = """examples:
  codelantern experiment=audit classifier=svm matcher.threshold=70
  codelantern experiment=elements data.path=my/code
  codelantern -m experiment=audit study.exposure=0,4 seed=0,1 launcher=joblib

exit status: 0 done, 1 failed or stopped, 2 bad config or input, 3 a gate failed,
130 interrupted"""
_COMMANDS = ("list", "check", "rerun", "compare")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if argv is None:  # the process is ours
        atexit.register(gc.freeze)  # or Python spends a second taking torch's objects apart
        logging.raiseExceptions = False  # or on a full disk, W&B's log prints a traceback a line
    parser = _parser()
    options = parser.parse_intermixed_args(argv)
    if not options.words:
        parser.print_help()
        return 2
    try:
        with interruptible(), rare_collections():
            return _dispatch(options)
    except ConfigError as error:
        _complain(f"error: {error}".replace("\n", "\n       "))
        return 2
    except Stopped as reason:
        _complain(f"stopped: {reason}")
        return 1
    except KeyboardInterrupt:
        print("Interrupted. The same command resumes.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # as in `codelantern list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if fault := storage_fault(error):
            _complain(f"stopped: {fault}")
        else:
            traceback.print_exc()
        return 1


def _complain(message: str) -> None:
    from codelantern.report.console import say

    say(message, error=True)


def _dispatch(options: argparse.Namespace) -> int:
    from codelantern.cli import commands

    first, *rest = options.words
    if first in _COMMANDS:
        options.words = rest
        actions = (commands.list_, commands.check, commands.rerun, commands.compare)
        return actions[_COMMANDS.index(first)](options)
    if "=" not in first:
        raise ConfigError(
            f"'{first}' is not a command. {nearest(first, _COMMANDS)} "
            "To run an experiment, write experiment=NAME."
        )
    return commands.run(options)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="codelantern",
        usage=_USAGE,
        description="Find out whether a model of code can be trusted.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("--version", action="version", version=metadata.version("codelantern"))
    parser.add_argument(
        "-m", "--multirun", action="store_true", help="sweep over keys that have several values"
    )
    for flags, metavar, meaning in (
        (["--config-dir", "-cd"], "DIR", "a folder of your own experiments and presets"),
        (["--plugin"], "FILE", "a Python file of your own components"),
        (["--allow"], "NAME", "grant a permission that a config file asks for, as remote-code"),
    ):
        parser.add_argument(*flags, action="append", default=[], metavar=metavar, help=meaning)
    return parser
