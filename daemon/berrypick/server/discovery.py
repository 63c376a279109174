"""Module discovery for the server's extension packages: `routes`, `requests` and `background`."""

import importlib
import pkgutil
from types import ModuleType


def import_submodules(package_name: str) -> list[ModuleType]:
    """Import and return every module of the package `package_name`, in alphabetical order."""
    search_path = importlib.import_module(package_name).__path__
    return [
        importlib.import_module(f"{package_name}.{module.name}")
        for module in pkgutil.iter_modules(search_path)
    ]
