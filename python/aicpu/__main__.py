"""The command line: `aicpu check FOLDER...`."""

import argparse
import os
import signal
import sys
from pathlib import Path

from . import __version__, _check


def main() -> int:
    parser = argparse.ArgumentParser(prog="aicpu")
    parser.add_argument("--version", action="version", version=__version__)
    check = parser.add_subparsers(dest="command", required=True).add_parser(
        "check",
        help="look for faults in CANN op folders",
        description="Builds each op folder, runs its tests, and replays their calls in search of faults.",
        epilog="Exits with 0 if there is no fault, 1 for a fault or a failing test, "
        "and 2 if a folder could not be built or run, or no call of its tests could be replayed.",
    )
    check.add_argument("folders", nargs="+", type=Path, metavar="FOLDER", help="an op folder, or a folder above some")
    check.add_argument("--json", type=Path, metavar="FILE", help="also write the findings to this file")
    check.add_argument("--sanitize", choices=["address", "thread"], help="build the kernel with this sanitizer")
    check.add_argument("--timeout", type=_seconds, default=10, metavar="SECONDS", help="for each replay (default: 10)")
    check.add_argument("--source", type=Path, action="append", default=[], metavar="FILE", help="also build this file")
    check.add_argument("--filter", default="*", metavar="PATTERN", help="run only these tests, as --gtest_filter would")
    arguments = parser.parse_args()
    options = _check.Options(arguments.sanitize, arguments.timeout, arguments.source, arguments.filter)
    try:
        return _check.check(arguments.folders, arguments.json, options)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        return 128 + signal.SIGPIPE
    except OSError as error:
        print(f"aicpu check: {error}", file=sys.stderr)
        return 2


def _seconds(text: str) -> float:
    try:
        if 0.01 <= float(text) <= 3600:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text} is not a number from 0.01 to 3600")


if __name__ == "__main__":
    sys.exit(main())
