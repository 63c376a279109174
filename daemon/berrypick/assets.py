"""Paths of `extension/`, `shared/` and `packaging/`: in the wheel, or else in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]

EXTENSION_DIRECTORY = _ROOT / "extension"
PACKAGING_DIRECTORY = _ROOT / "packaging"
SHARED_DIRECTORY = _ROOT / "shared"
