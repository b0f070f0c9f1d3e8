"""The schema, a module a topic."""

import importlib
import pkgutil
from functools import cache

from sqlalchemy import MetaData

from storage.tables.base import metadata


@cache
def whole_schema() -> MetaData:
    """Return the metadata with every topic's tables loaded."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return metadata
