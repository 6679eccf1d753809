title: Check refund eligibility
when: The customer wants their money back, for instance for an annual renewal that they did not want.
intents: [refund_request]
steps:
  - {tool: list_charges, why: Find the charge and its date.}
  - {tool: list_invoices, why: See whether it paid for a year.}
  - {tool: get_subscription, why: Tell a renewal from a first purchase.}
  - {tool: read_migration_log, why: A move to an annual plan is a purchase and not a renewal.}
  - {tool: list_refunds, why: Part or all of it may have been paid back already.}
  - {tool: issue_refund, why: Propose it if the policy covers it.}
