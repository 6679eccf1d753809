title: Check refund eligibility
when: The customer wants their money back, for instance for an annual renewal that they did not want.
intents: [refund_request]
steps:
  - {runbook: read-payment-history, why: Find the charge and what became of it.}
  - {tool: get_subscription, why: Tell a renewal from a first purchase.}
  - {tool: read_migration_log, why: A move to an annual plan is a purchase and not a renewal.}
  - {tool: issue_refund, why: Propose it if the policy covers it.}
