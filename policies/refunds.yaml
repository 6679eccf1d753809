# The refund policy. A message is decided by the version in force on the day it was sent (UTC).
# To change the policy, add a version: approvals and memories cite the old ones by name.
versions:
  - version: v1
    effective_from: 2000-01-01
    # Days from the charge to the customer's message. The last day counts.
    window_days: 30
    # Anything else gets an explanation, and the offer of an escalation as an exception.
    refundable: [duplicate, annual_renewal]
