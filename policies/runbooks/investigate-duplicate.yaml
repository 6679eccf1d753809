title: Investigate a duplicate charge after a plan migration
when: The customer was charged twice or sees a charge they did not expect, often just after changing plan.
intents: [duplicate_charge, unexpected_charge, unclear]
steps:
  - {tool: list_charges, why: Find the charges that the customer sees.}
  - {tool: list_invoices, why: Compare what each charge paid for and its period.}
  - {tool: read_migration_log, why: A charge that the log records as proration is no duplicate.}
  - {tool: list_refunds, why: Part or all of it may have been paid back already.}
  - {tool: get_subscription, why: Two wanted subscriptions explain two invoices.}
  - {tool: issue_refund, why: Propose the later charge if it is a real duplicate.}
