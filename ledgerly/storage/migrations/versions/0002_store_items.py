"""The values of the LangGraph store."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "store_items",
        sa.Column("seq", sa.Integer(), primary_key=True),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("place", sa.String(), nullable=False, unique=True),
        sa.Column("customer_id", sa.String(), nullable=False, index=True),
        sa.Column("namespace", sa.String(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.String(), nullable=False),
        sa.Column("updated_at", sa.String(), nullable=False),
        sa.Column("embedder", sa.String()),
        sa.Column("vectors", sa.LargeBinary()),
    )
