"""Where the shipped configs are, and the options that several commands share."""

import argparse
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel carries conf/ inside the package; a checkout has it beside the package.
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf" / "config.yaml").exists() else _PACKAGE.parent / "conf"


def add_config_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-cd", "--config-dir", metavar="DIR", help="a folder of your own configs and modules")


def add_output_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output-dir", default="outputs", metavar="DIR", help="where the runs are (default: outputs)")


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= 10**9:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above zero")
    return int(text)
