from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from actions.store.database import open_database
from actions.store.tables import Base


def test_the_migrations_make_the_tables_that_the_code_declares(database_url):
    open_database(database_url)
    with open_database(database_url).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
