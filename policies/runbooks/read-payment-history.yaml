title: Read the payment history
when: The customer asks where a refund is, or what has been paid and paid back.
intents: [refund_status]
steps:
  - {tool: list_charges, why: Find the charge and its date.}
  - {tool: list_invoices, why: See what it paid for and for how long.}
  - {tool: list_refunds, why: Part or all of it may have been paid back already.}
