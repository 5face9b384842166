"""The `exhibit` command."""

import atexit
import gc
import os
import sys


def main() -> None:
    # Whole images run side by side; BLAS threads would only spin against them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # spares a scan of every package
    # Start-up makes many objects that last, and collecting among them, then or at exit, is waste.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    from exhibit.cli.commands import app
    from exhibit.cli.terminal import say
    from exhibit.core.errors import ExhibitError

    try:
        app(prog_name="exhibit")
    except ExhibitError as error:
        say(str(error))
        sys.exit(error.exit_status)
    except OSError as error:
        say(f"{error.filename or 'error'}: {error.strerror or error}")
        sys.exit(1)
    except MemoryError:
        say("Out of memory. Try a smaller size.")
        sys.exit(1)
