"""The questions that answers are learned from, and the console's sessions."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "questions",
        sa.Column("seq", sa.Integer(), primary_key=True),
        sa.Column("id", sa.String(), nullable=False, unique=True),
        sa.Column("customer_id", sa.String(), nullable=False, index=True),
        sa.Column("ticket_id", sa.String(), nullable=False),
        sa.Column("recorded_at", sa.String(), nullable=False),
        sa.Column("is_open", sa.Boolean(), nullable=False, index=True),
        sa.Column("wording_of", sa.String(), index=True),
        sa.Column("served", sa.String(), index=True),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("embedder", sa.String()),
        sa.Column("vectors", sa.LargeBinary()),
    )
    op.create_table(
        "sessions",
        sa.Column("hash", sa.String(), primary_key=True),
        sa.Column("token_hash", sa.String(), nullable=False),
        sa.Column("expires_at", sa.String(), nullable=False),
    )
