"""Where configs are found."""

import argparse
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel carries conf/ inside the package; a checkout has it beside the package.
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf" / "config.yaml").exists() else _PACKAGE.parent / "conf"


def add_config_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-cd", "--config-dir", metavar="DIR", help="a folder of your own configs and modules")
