# The lessons that a new home starts with. Code enforces each one, for either reasoner:
# the tool in `read` is called before the action in `before` can be proposed. See docs/learning.md.
migration-log-first:
  text: A second charge just after a plan change is often proration. Read the migration log before calling it a duplicate.
  before: issue_refund
  read: read_migration_log

earlier-refunds:
  text: A refunded charge stays on the statement, so customers report it again. Read the refunds before proposing one.
  before: issue_refund
  read: list_refunds
