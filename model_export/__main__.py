"""`python -m model_export`."""

import sys

if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # the user's repository: its files must not shadow the modules we import

    from model_export.cli.main import main

    sys.exit(main(sys.argv[1:]))
