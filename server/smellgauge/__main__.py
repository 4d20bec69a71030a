"""`python -m smellgauge`."""

import sys

if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # the user's project: its files must not shadow the modules we import

    from smellgauge.cli.main import run_console_script

    run_console_script()
