"""What every table shares.

Moments are stored as Unix seconds. A row that belongs to a user has a `user_id` column, and one that belongs to a
server (or a DM) has a `scope_id` column: privacy requests and server removal find rows by those names.
"""

from typing import Any

from sqlalchemy import BigInteger, Column, Integer, MetaData, String, Table, Text

from core.outcomes import Line

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

# SQLite numbers rows by itself only in a column of exactly the type INTEGER.
SerialId = BigInteger().with_variant(Integer(), "sqlite")


def line_columns() -> list[Column[int]]:
    """Return a column for each field of a `Line`."""
    return [Column(name, Integer, nullable=False) for name in Line._fields]


def line_of(table: Table) -> list[Column[Any]]:
    """Return a table's line columns in `Line` order."""
    return [table.c[name] for name in Line._fields]


# Small facts about the installation: when the data was last fetched, which commands Discord has.
notes = Table(
    "notes",
    metadata,
    Column("name", String(100), primary_key=True),
    Column("value", Text, nullable=False),
)
