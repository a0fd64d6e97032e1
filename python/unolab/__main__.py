"""The `unolab` command."""

import signal
import sys

from . import _native


def main() -> None:
    # The command deals with Ctrl-C itself. One that is ignored, as in a background job, stays so.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["unolab", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
