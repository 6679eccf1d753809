"""Cases, which lessons and runbooks are learned from."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "cases",
        sa.Column("seq", sa.Integer(), primary_key=True),
        sa.Column("id", sa.String(), nullable=False, unique=True),
        sa.Column("customer_id", sa.String(), nullable=False, index=True),
        sa.Column("ticket_id", sa.String(), nullable=False, index=True),
        sa.Column("judged", sa.Boolean(), nullable=False, index=True),
        sa.Column("body", sa.JSON(), nullable=False),
    )
