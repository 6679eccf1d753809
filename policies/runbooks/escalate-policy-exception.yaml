title: Escalate a policy exception
when: The refund policy does not cover a request, and the customer asks for an exception.
intents: [exception_request]
steps:
  - {tool: list_charges, why: The person who decides needs the charge in front of them.}
  - {tool: list_refunds, why: Earlier refunds bear on an exception.}
  - {tool: escalate, why: Only a person can make an exception to the refund policy.}
