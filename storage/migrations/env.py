"""Alembic's entry point. The caller supplies the connection and owns the transaction."""

from alembic import context

from storage.tables import whole_schema

context.configure(
    connection=context.config.attributes["connection"], target_metadata=whole_schema(), render_as_batch=True
)
context.run_migrations()
