title: Escalate a policy exception
when: The refund policy does not cover a request, and the customer asks for an exception.
intents: [exception_request]
steps:
  - {runbook: read-payment-history, why: The person who decides needs it in front of them.}
  - {tool: escalate, why: Only a person can make an exception to the refund policy.}
