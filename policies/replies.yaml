# The wording of every finding, as Jinja templates. The built-in reasoner sends these lines. An LLM must tell
# those about decisions and money, and may use the others. Either way the reply must pass the reply check.
#   say    what the customer is told. A line that begins with ~ is left out for those who want short replies.
#   note   what is written to memory as the ticket's outcome.
# A sentence with "yes" in quotes is an offer. A reply makes one at most, and leaves the others out.
# Filters: money (a record's amount, or `number | money(currency)`), day, charge and invoice (each with its amount
# and day), payments (a list of charges in brief), series (a, b and c).
# In `say`, the id of a charge or a plan comes out as its name. A note keeps the id.

greeting: '{{ "Dear customer," if formal else "Hello," }}'
sign_off: "Customer support (automated reply from built-in rules, not an LLM)"

tone:
  most_words: 450
  never_say:
    - calm down
    - your fault
    - your own fault
    - not our problem
    - not my problem
    - you should have
    - obviously
    - as I already said
    - deal with it
    - stupid
    - idiot
    - shut up
    - damn
    - ridiculous

findings:
  # Refunds that go for approval
  duplicate:
    say: |
      You were charged more than once for the same thing: {{ charges | payments }}.
      ~ I am sorry about that.
      {% if owed.amount < charge.amount %}
      Earlier refunds or credit account for part of it.
      {% endif %}
      I have asked for approval to refund {{ owed | money }}, for {{ charge.id }}. Nothing has been paid back yet.
      ~ We will write again once a colleague has decided.
    note: >
      Charged twice: {{ charge | charge }} was diagnosed as a duplicate charge. A refund of {{ owed | money }} went for approval.
  annual_renewal:
    say: |
      Your annual renewal, {{ charge | charge }}, is within our {{ policy.window_days }}-day refund window.
      I have asked for approval to refund {{ owed | money }}. Nothing has been paid back yet.
      ~ We will write again once a colleague has decided.
    note: >
      Unwanted annual renewal {{ charge | charge }}. A refund of {{ owed | money }} went for approval.
  part_asked:
    say: |
      {{ charge | charge }} is {{ "a duplicate" if ground == "duplicate" else "your annual renewal" }}.
      I have asked for approval to refund the {{ owed | money }} of it that you asked for. Nothing has been paid back yet.
      ~ We will write again once a colleague has decided.
    note: A refund of {{ owed | money }}, the part of {{ charge | charge }} that was asked for, went for approval.
  rest_not_approved:
    say: |
      A colleague has already reviewed the duplicate, {{ charge | charge }}, and settled on a smaller amount than the whole.
      If you would like to ask for the rest, reply "yes".
  older_duplicates:
    say: |
      I also found earlier duplicates: {{ charges | payments }}{{ ", and " ~ more ~ " more" if more }}.
      Those are older than our {{ policy.window_days }}-day refund window, so I have passed them to a colleague.
    note: Older duplicates, {{ charges | map(attribute="id") | series }}, went to a person.
  waiting:
    say: |
      {% if owed %}
      The request to refund {{ owed | money }} for {{ args.charge_id }} is still pending, waiting for approval. Nothing has been paid back yet.
      {% else %}
      The request to move you to the {{ args.plan }} plan is still pending, waiting for approval.
      {% endif %}
      ~ You do not need to do anything.

  # What became of a refund
  refund_paid:
    say: |
      We have refunded {{ refund | money }} for {{ charge_id }}, to the payment method that was charged.
      {% if lowered %}
      That is the part of the request that was approved.
      {% endif %}
      ~ It can take your bank some days to show it.
    note: >
      Refunded {{ refund | money }} on {{ charge_id }}, {{ "a duplicate charge" if ground == "duplicate" else "an unwanted annual renewal" }},
      under policy {{ policy_version }}.
  ending_passed_on:
    say: |
      {% if whole %}
      I have asked a colleague to end the subscription, and they will confirm that with you.
      {% else %}
      A colleague will confirm with you whether the subscription is to end.
      {% endif %}
    note: A person was asked to end the subscription.
  refund_succeeded:
    say: |
      On {{ refund.created_at | day }} we refunded {{ refund | money }} for {{ charge_id }}.
      ~ It can take your bank some days to show it.
    note: Told that {{ refund | money }} on {{ charge_id }} had been refunded.
  refund_pending:
    say: |
      A refund of {{ refund | money }} for {{ charge_id }} is pending with our payment provider and is not complete yet.
    note: A refund of {{ refund | money }} on {{ charge_id }} was pending with the payment provider.
  refund_failed:
    say: |
      The refund of {{ refund | money }} for {{ charge_id }} failed, so that money has not reached you.
      I have passed this to a colleague to put right.
    note: The refund of {{ refund | money }} on {{ charge_id }} failed, and went to a person.
  refund_unknown:
    say: |
      Our payment provider has not confirmed the refund of {{ refund | money }} for {{ charge_id }}.
      I have passed this to a colleague, who will check it and write to you.
    note: The result of a refund of {{ refund | money }} on {{ charge_id }} was unknown, and went to a person.
  blocked:
    say: |
      A final check stopped this request, so it has not been carried out.
      I have passed it to a colleague, who will look again and write to you.
    note: The request was stopped by a final check, and went to a person.
  rejected:
    say: |
      {% if args.charge_id is defined %}
      A colleague has reviewed the request to refund {{ args.charge_id }} and did not approve it.
      {% else %}
      A colleague has reviewed the request to move you to the {{ args.plan }} plan and did not approve it.
      {% endif %}
      If you would like to discuss that with a person, reply "yes".
    # The reviewer's reason is stored beside this note. Notes can be quoted to the customer, and reasons are not.
    note: >
      The request {{ "to refund " ~ args.charge_id if args.charge_id is defined else "to move to " ~ args.plan }}
      was rejected under policy {{ policy_version }}.
  was_rejected:
    say: |
      A colleague reviewed your request ({{ summary }}) and did not approve it. I cannot give their reasons here.
      If you would like to discuss that with a person, reply "yes".
  no_refund:
    say: |
      I can find no refund on your account, and no request for one.
      If you would like to ask for one, tell me which charge it is about and why.

  # Look-alikes
  proration:
    say: |
      {{ charge | charge }} is the proration for your move{% if migration.from_plan %} from {{ migration.from_plan }}{% endif %} to {{ migration.to_plan }} on {{ migration.created_at | day }}, and not a duplicate.
      ~ A proration covers the new plan for the rest of the billing period.
      If you still think it is wrong, reply "yes" and I will escalate it as an exception.
    note: Explained that {{ charge | charge }} was the proration for the move to {{ migration.to_plan }}, and no duplicate.
  renewal:
    say: |
      These charges pay for different periods, so neither is a duplicate:
      {% for each in charges %}
      - {{ [each] | payments }} is for the period from {{ invoices[loop.index0].period_start | day }}.
      {% endfor %}
      If you still think one is wrong, reply "yes" and I will escalate it as an exception.
    note: Explained that {{ charge | charge }} was the renewal for a new period, and no duplicate.
  failed_retry:
    say: |
      {{ charge | charge }} failed and took no money. Only {{ charges | selectattr("status", "eq", "succeeded") | map("charge") | series }} went through, so you paid once.
      ~ Your bank may list the failed attempt for a few days.
      If it stays on your statement, reply "yes" and I will escalate it.
    note: Explained that {{ charge | charge }} had failed, so only its retry was paid.
  pending:
    say: |
      {{ charge | charge }} is still pending, so we have not collected it.
      If it does go through as a second payment, write to us again. To have a colleague look now, reply "yes".
    note: Explained that {{ charge | charge }} was still pending and not collected.
  already_refunded:
    say: |
      {% for refund in others %}
      On {{ refund.created_at | day }} we refunded {{ refund | money }} for {{ refund.charge_id }}.
      {% endfor %}
      We have already refunded {{ total | money }} for {{ charge.id }}. That was on {{ last.created_at | day }}, so nothing more is owed.
      ~ The charge stays on your statement, and the credit appears as a line of its own.
    note: Explained that {{ charge | charge }} had already been refunded.
  already_credited:
    say: |
      Nothing more is owed on the payments of {{ charges | payments }}:
      - {{ credit | money(currency) }} went to your account as credit.
      {% for refund in refunds %}
      - {{ refund | money }} for {{ refund.charge_id }} {{ "went to your payment method" if refund.status == "succeeded" else "is pending with our payment provider" }}.
      {% endfor %}
      If you still think it is wrong, reply "yes" and I will escalate it as an exception.
    note: Explained that nothing more was owed on {{ charges | map(attribute="id") | series }}, after {{ credit | money(currency) }} of credit.
  disputed:
    say: |
      {{ charge | charge }} is under dispute with your bank. While that is open the bank decides on the money, and we cannot refund it.
      {% if passed_on is defined %}
      I have passed this to a colleague, who will write to you.
      {% else %}
      To have a colleague look at it, reply "yes" and I will escalate it.
      {% endif %}
    note: Explained that {{ charge | charge }} was under dispute and could not be refunded.
  instalments:
    say: |
      The payments of {{ charges | payments }} are parts of one invoice, and together they do not exceed it.
      If you still think it is wrong, reply "yes" and I will escalate it as an exception.
    note: Explained that {{ charge | charge }} was one of the instalments of an invoice.
  separate_subscriptions:
    say: |
      The payments of {{ charges | payments }} are for separate subscriptions, so they are not duplicates.
      If you did not mean to have more than one, reply "yes" and I will escalate it as an exception.
    note: Explained that {{ charge | charge }} paid for a separate subscription.
  separate_purchases:
    say: |
      These charges are for different things, so they are not duplicates:
      {% for each in charges %}
      {% set invoice = invoices[loop.index0] %}
      - {{ [each] | payments }}: {{ invoice.lines | map(attribute="description") | select | join("; ") or invoice.description or "invoice " ~ (invoice.number or invoice.id) }}
      {% endfor %}
      If you still think one is wrong, reply "yes" and I will escalate it as an exception.
    note: Explained that {{ charge | charge }} paid for a separate purchase.
  after_the_end:
    say: |
      {{ charge | charge }} was taken after your subscription ended.
      I have passed this to a colleague, who will check it and write to you.
    note: "{{ charge | charge }} was taken after the subscription ended, and went to a person."
  conflict:
    say: |
      Our records of these charges do not agree with each other, and I do not want to guess.
      I have passed this to a colleague, who will check them and write to you.
    note: The billing records conflicted, so the ticket went to a person.

  # Requests that the policy does not cover
  out_of_window:
    say: |
      {{ charge | charge }} is {{ "a duplicate" if ground == "duplicate" else "an annual renewal" }}, but it is older than our {{ policy.window_days }}-day refund window, so I cannot request a refund myself.
      If you would like, reply "yes" and I will escalate it as an exception.
    note: >
      No refund for {{ charge | charge }}: it was outside the {{ policy.window_days }}-day window of policy {{ policy.version }}.
  not_covered:
    say: |
      Our refund policy does not cover {{ charge | charge }}.
      {% if policy.refundable %}
      It covers {{ policy.refundable | map("replace", "duplicate", "duplicate charges") | map("replace", "annual_renewal", "unwanted annual renewals") | series }}, within {{ policy.window_days }} days.
      {% endif %}
      If you would like, reply "yes" and I will escalate your request as an exception.
    note: No refund for {{ charge | charge }}, which policy {{ policy.version }} does not cover.
  nothing_paid:
    say: |
      I can find no payment on your account, so there is nothing to refund.
      If you have paid us some other way, reply "yes" and I will escalate it.
    note: A refund was asked for, but the account had no payments.

  # Questions about charges
  which_charge:
    say: |
      Which charge would you like refunded, and why?
      {% for each in charges %}
      - {{ [each] | payments }}
      {% endfor %}
  renewal_wanted:
    say: |
      {{ charge | charge }} is your annual renewal. If you did not want it, reply "yes" and I will ask for a refund.
  different_things:
    say: I can find no duplicate. Your latest charges are for different things.
    note: A duplicate was reported, but the charges were for different things.
  no_duplicate:
    say: |
      I have checked your charges and can find no duplicate.
      {% for each in charges %}
      - {{ [each] | payments }}: {{ each.status }}
      {% endfor %}
      Which dates and amounts do you see on your statement?
    note: A duplicate was reported, but the records showed none.
  no_such_charge:
    say: |
      I cannot find that charge on your account.{{ " These are the latest:" if charges }}
      {% for each in charges %}
      - {{ [each] | payments }}
      {% endfor %}
      Which one do you mean, or what date and amount do you see?
  is_it_this:
    say: |
      I am not sure what you need. I do see charges that look alike: {{ charges | payments }}.
      If that is what you are writing about, reply "yes". Otherwise, could you tell me a little more?
  charge_explained:
    say: |
      {{ charge.id }} is {{ {"succeeded": "the payment", "pending": "a pending payment", "failed": "a failed payment"}[charge.status] }} for {{ "invoice " ~ (invoice.number or invoice.id) if invoice else "invoice " ~ charge.invoice_number if charge.invoice_number else "your account" }}{% if invoice and invoice.description %} ("{{ invoice.description }}"){% endif %}{% if invoice and invoice.period_start and invoice.period_end %}, covering {{ invoice.period_start | day }} to {{ invoice.period_end | day }}{% endif %}.
      {% if charge.status == "succeeded" %}
      If that does not explain it, reply "yes" and I will escalate it.
      {% else %}
      We have not collected that money.
      {% endif %}
    note: Explained what {{ charge | charge }} was for.
  bill:
    say: |
      {% set currency = invoice.currency %}
      {% if charge %}
      {{ charge.id }} is {{ {"succeeded": "the payment", "pending": "a pending payment", "failed": "a failed payment"}[charge.status] }} for invoice {{ invoice.number or invoice.id }}.
      {% endif %}
      Invoice {{ invoice | invoice }} is {{ "a prorated bill, for a change in the middle of a period" if proration else "for " ~ invoice.description if invoice.description else "for your subscription" }}{% if invoice.period_start and invoice.period_end %}, from {{ invoice.period_start | day }} to {{ invoice.period_end | day }}{% endif %}{{ ":" if lines or invoice.tax or invoice.discount else "." }}
      {% for line in lines %}
      - {{ line.what or "Item" }}{{ " (quantity " ~ line.quantity ~ ")" if (line.quantity or 1) > 1 and line.quantity | string not in (line.what or "") }}: {{ line.amount | money(currency) }}
      {% endfor %}
      {% if other_lines %}
      - Other lines: {{ other_lines | money(currency) }}
      {% endif %}
      {% if invoice.discount %}
      - Discount{{ " (coupon " ~ invoice.coupon ~ ")" if invoice.coupon }}: {{ (-invoice.discount) | money(currency) }}
      {% endif %}
      {% if invoice.tax %}
      - Tax (VAT or sales tax){{ ", included above" if tax_is_included }}: {{ invoice.tax | money(currency) }}
      {% endif %}
      {% if invoice.due is not none and invoice.due < invoice.amount %}
      - Left to pay after your balance and other payments: {{ invoice.due | money(currency) }}
      {% endif %}
    note: Explained what invoice {{ invoice | invoice }} was for.
  bill_compared:
    say: |
      {% set currency = invoice.currency %}
      {% set gap = invoice.amount - before.amount %}
      Invoice {{ invoice | invoice }} is {{ "the same as" if not gap else gap | abs | money(currency) ~ (" more than" if gap > 0 else " less than") }} the regular one before it, {{ before | invoice }}{{ ":" if changes else "." }}
      {% for change in changes %}
      {% set name = names.get(change.name, change.name) %}
      {% set effect = ("adds " if change.amount >= 0 else "takes off ") ~ change.amount | abs | money(currency) %}
      {% if change.kind == "seats" %}
      - {{ "The quantity of " ~ name if name and change.name not in names else "Your seats" }} went from {{ change.old }} to {{ change.new }}, which {{ effect }}.
      {% elif change.kind == "plan" %}
      - The plan went from {{ names.get(change.old, change.old) }} to {{ names.get(change.new, change.new) }}, which {{ effect }}.
      {% elif change.kind in ("price", "item") %}
      - The {{ "unit price" if change.kind == "price" else "amount" }} for {{ name }} went from {{ change.old | money(currency) }} to {{ change.new | money(currency) }}, which {{ effect }}.
      {% elif change.kind in ("added", "removed") %}
      - {{ name or "A line" }} is {{ "new on this invoice" if change.kind == "added" else "no longer on it" }}, which {{ effect }}.
      {% elif change.kind == "proration" %}
      - Proration, for changes in the middle of a period, {{ effect }}.
      {% elif change.kind == "discount" %}
      - The discount{{ " from coupon " ~ change.name if change.name }} {{ "has ended" if not change.new else "is new" if not change.old else "went from " ~ change.old | money(currency) ~ " to " ~ change.new | money(currency) }}, which {{ effect }}.
      {% elif change.kind == "tax" %}
      - Tax went from {{ change.old | money(currency) }} to {{ change.new | money(currency) }}, which {{ effect }}.
      {% else %}
      - Our records do not show the reason for {{ change.amount | abs | money(currency) }} of the difference.
      {% endif %}
      {% endfor %}
    note: Compared invoice {{ invoice | invoice }} with the one before it, {{ before | invoice }}.
  not_explained:
    say: If that does not explain it, reply "yes" and I will pass this to a colleague.

  # The account
  failed_payment:
    say: |
      {{ charge | charge }} failed{% if charge.failure_reason %} ("{{ charge.failure_reason | replace("_", " ") }}"){% endif %}.
      {% if not retry %}
      It is still unpaid, so please check your payment details.
      {% elif retry.status == "pending" %}
      A new attempt, {{ retry | charge }}, is pending.
      {% else %}
      The retry, {{ retry | charge }}, went through, so there is nothing you need to do.
      {% endif %}
    note: Failed payment {{ charge | charge }}{{ ", retried as " ~ retry.id if retry else ", then still unpaid" }}.
  no_failed_payment:
    say: |
      I can find no failed payment on your account.
      {% for each in charges %}
      The latest charge, {{ each | charge }}, {{ "went through" if each.status == "succeeded" else "is pending" }}.
      {% endfor %}
      If you still see an error, reply "yes" and I will pass this to a colleague.
    note: A failed payment was reported, but the records showed none.
  invoices:
    say: |
      Here is what I have:
      {% for each in invoices %}
      - Invoice {{ each.number or each.id }} of {{ each.created_at | day }}: {{ each | money }}, {{ "void" if each.status == "void" else "paid" if each.paid else "unpaid" }}{% if each.period_start and each.period_end %}, for {{ each.period_start | day }} to {{ each.period_end | day }}{% endif %}{{ " (" ~ each.description ~ ")" if each.description and not each.lines }}.
      {% endfor %}
      If that does not answer it, reply "yes" and a colleague will look.
    note: Gave the details of {{ invoices | map(attribute="id") | series }}.
  no_such_invoice:
    say: |
      I cannot find that invoice on your account.{{ " These are the latest:" if invoices }}
      {% for each in invoices %}
      - {{ each.number or each.id }} of {{ each.created_at | day }}, {{ each | money }}
      {% endfor %}
      Which date and amount is it for?
  which_plan:
    say: |
      Which plan would you like{% if current %} instead of {{ current }}{% endif %}?
      {% for plan in plans if plan.id != current %}
      - {{ plan.id }}: {{ plan | money }}{{ " per seat" if plan.per_seat }} a {{ plan.interval }}
      {% endfor %}
  scheduled_change:
    say: I can only request a change that starts now, so I have passed this to a colleague to schedule.
    note: A plan change for a later date went to a person.
  subscription:
    say: |
      {% if plan %}
      You are on the {{ plan }} plan{{ ", and the subscription has ended" if ended }}.
      {% endif %}
      {% if latest and latest.period_end %}
      Your latest invoice runs to {{ latest.period_end | day }}{{ ", and the next period is billed after that" if not ended }}.
      {% endif %}
      {% if paid | default(none) %}
      Your last payment was {{ paid | money }}, on {{ paid.created_at | day }}.
      {% endif %}
      {% for each in unpaid %}
      Invoice {{ each.number or each.id }} for {{ each | money }} is unpaid.
      {% else %}
      You have no unpaid invoices.
      {% endfor %}
  subscription_details:
    say: |
      {% set it = subscription %}
      {{ "You were" if over else "You are" }} on the {{ plan }} plan{{ ", with " ~ seats ~ (" seat" if seats == 1 else " seats") if seats }}.
      {% if it.trial_ends_at %}
      Your trial {{ "ends" if on_trial else "ended" }} on {{ it.trial_ends_at | day }}.
      {% endif %}
      {% if over %}
      The subscription has ended{{ ", on " ~ it.ends_at | day if it.ends_at }}, and will not renew.
      {% elif not renews %}
      The subscription ends on {{ it.ends_at | day }}, and will not renew. You can use it until then.
      {% elif it.renews_at %}
      It {{ "was due to renew" if renewal_is_past else "renews" }} on {{ it.renews_at | day }}{{ ", and is set to end on " ~ it.ends_at | day if it.ends_at }}.
      {% elif last and last.period_end and not on_trial %}
      Your latest invoice runs to {{ last.period_end | day }}, and the next period is billed after that.
      {% endif %}
      {% if cost %}
      {% set currency = cost.currency %}
      It costs {{ cost.amount | money(currency) }}{{ " per seat" if cost.per_seat and not cost.seats }}{{ " a " ~ cost.interval if cost.interval }}{{ " (" ~ cost.seats ~ " × " ~ cost.unit | money(currency) ~ ")" if cost.seats }}, {{ "with tax included" if cost.taxed == "included" else "before tax" }}.
      {% if cost.total != cost.amount and renews and (cost.seats or not cost.per_seat) %}
      {% set adjustments = cost.extras | map(attribute="description") | select | list + [("a discount of " ~ cost.discount | money(currency)) ~ (" (" ~ cost.coupon ~ ")" if cost.coupon else "")] * (cost.discount > 0) + ["tax at " ~ cost.tax_rate ~ "%"] * (cost.taxed == "added") %}
      With {{ adjustments | series or "the other lines" }}, as on your last invoice, the next one comes to {{ cost.total | money(currency) }}.
      {% elif cost.taxed == "not_last_time" %}
      ~ Your last invoice had no tax.
      {% endif %}
      {% elif last %}
      Your latest invoice was {{ last | invoice }}.
      {% endif %}
      {% if overdue %}
      A payment on it is overdue.
      {% endif %}
  estimate:
    say: |
      {% set currency = cost.currency %}
      {{ plan }}{{ " with " ~ cost.seats ~ (" seat" if cost.seats == 1 else " seats") if cost.seats }} would cost {{ cost.amount | money(currency) }}{{ " per seat" if cost.per_seat and not cost.seats }}{{ " a " ~ cost.interval if cost.interval }}{{ " (" ~ cost.seats ~ " × " ~ cost.unit | money(currency) ~ ")" if cost.seats }}, {{ "with tax included" if cost.taxed == "included" else "before tax" }}.
      {% if cost.total != cost.amount and (cost.seats or not cost.per_seat) %}
      {% set adjustments = cost.extras | map(attribute="description") | select | list + [("a discount of " ~ cost.discount | money(currency)) ~ (" (" ~ cost.coupon ~ ")" if cost.coupon else "")] * (cost.discount > 0) + ["tax at " ~ cost.tax_rate ~ "%"] * (cost.taxed == "added") %}
      With {{ adjustments | series or "the other lines" }}, as on your last invoice, that comes to {{ cost.total | money(currency) }}.
      {% elif cost.taxed == "not_last_time" %}
      ~ Your last invoice had no tax.
      {% endif %}
      {% if now and now.interval == cost.interval and now.amount != cost.amount %}
      The plan alone is then {{ (cost.amount - now.amount) | abs | money(currency) }} {{ "more" if cost.amount > now.amount else "less" }} than the {{ now.amount | money(currency) }} that it is now.
      {% elif now and yearly.then and yearly.now and yearly.then != yearly.now %}
      Over a year, the plan alone is then {{ (yearly.then - yearly.now) | abs | money(currency) }} {{ "more" if yearly.then > yearly.now else "less" }} than now: {{ yearly.then | money(currency) }} against {{ yearly.now | money(currency) }}.
      {% endif %}
      Nothing has changed. If you would like to go ahead, reply "yes".
    note: The customer asked for the price of the {{ plan }} plan, and was given a quote.
  prices:
    say: |
      These are our plans:
      {% for plan in plans %}
      - {{ plan.id }}: {{ plan | money }}{{ " per seat" if plan.per_seat }} a {{ plan.interval }}{{ " (your plan)" if plan.id == current }}
      {% endfor %}
      {{ "Your last invoice included tax in the price." if tax_is_included else "Prices are before any tax." }}
      ~ If you would like to move, tell me to which.
  withdrawn:
    say: '{{ "I have withdrawn that request." if withdrew else "Understood. I will leave everything as it is." }}'
    note: '{{ "The customer withdrew the request." if withdrew }}'
  alarm:
    say: Because of what you describe, I have also passed this to a colleague.
  same_plan:
    say: You are already on the {{ plan }} plan, so there is nothing to change.
  seats_passed_on:
    say: I cannot change seats myself, so I have passed that to a colleague, who will write to you.
    note: The customer asked for another number of seats, and a person took over.
  in_arrears:
    say: A payment on your subscription is overdue, so I have passed the change of plan to a colleague, who will write to you.
    note: A plan change was asked for while a payment was overdue, and went to a person.
  confirm_plan:
    say: |
      You have asked us to check with you before changing anything.
      Shall I request the move to the {{ plan }} plan? Reply "yes" to go ahead.
  plan_change:
    say: |
      I have asked for approval to move you to the {{ plan }} plan. Nothing has changed yet.
      ~ We will write again once a colleague has decided.
    note: A move to the {{ plan }} plan went for approval.
  plan_changed:
    say: You are now on the {{ plan }} plan.
    note: The account moved to the {{ plan }} plan, under policy {{ policy_version }}.
  cancellation:
    say: |
      I have passed your cancellation to a colleague, who will confirm it with you.
      ~ Nothing has changed yet.
    note: The customer asked to cancel, and a person took over.
  already_cancelled:
    say: Your subscription has already ended. If something still looks wrong, reply "yes" and I will pass this to a colleague.
  noted:
    say: |
      {{ "I have noted this for our support records:" if only_told | default(true) else "Our support records now say:" }}
      {% for detail in details %}
      - {{ detail }}
      {% endfor %}
      {% if on_invoices %}
      That alone does not change what invoices show or where they go.
      {% endif %}
  which_detail:
    say: Which detail would you like to change, and to what?
  which_value:
    say: What should the {{ label }} be?
  taken_back:
    say: Understood. I will disregard that.
  nothing_taken_back:
    say: Understood. I had stored no detail from that, so there is nothing to remove.
  not_changed:
    say: |
      Our records say otherwise{{ " about the " ~ label if label }}, so I have not changed them.
      {% if passed_on %}
      I have passed this to a colleague to check. The change waits until they accept it.
      {% endif %}
  not_by_message:
    say: |
      A message cannot change our policy or the way that refunds are reviewed, so I have not put that on your file.
      ~ I have set it aside for a colleague to look at.
  kept_on_file:
    say: Thank you, I have kept your message on file. If someone needs to act on it, reply "yes" and I will pass it to a colleague.

  # Memory
  on_record:
    say: |
      This is what I have on record{{ " (" ~ then ~ ")" if then }}:
      {% for detail in details %}
      - {{ detail.text }}{{ " (we have also been told otherwise, so please confirm it)" if detail.contested }}
      {% endfor %}
      {% for memory in memories %}
      - {{ memory.valid_from | day }}, {{ "you told us" if memory.source == "customer" else "our note" }}{{ " (unconfirmed)" if memory.confidence < 1 }}{{ " (possibly outdated)" if memory.possibly_outdated }}: "{{ memory.text }}"
      {% endfor %}
  no_record:
    say: I have no record of that.
  returning:
    say: |
      ~ I have your earlier ticket about {{ topic }}, from {{ at | day }}, so you do not need to explain it again.
  chain:
    say: |
      Here is the history:
      {% for chain in chains %}
      - {{ "A plan migration was followed by" if chain.migrations else "There was" }} a duplicate{% if chain.charge_id in record_names %} ({{ chain.charge_id }}){% else %} charge{% endif %}, which we refunded.
      {% endfor %}
  last_outcome:
    say: |
      Our latest note, from {{ memory.valid_from | day }}, reads: "{{ memory.text }}"
      If you expected something more, reply "yes" and I will pass this to a colleague.

  # Your own tools and actions. `what` is the action's name, with spaces.
  tool_result:
    say: '{{ text }}'
  action_proposed:
    say: |
      I have asked a colleague to approve your request: {{ what }}. Nothing has changed yet.
      ~ We will write again once they have decided.
    note: 'A request went for approval: {{ what }}.'
  action_waiting:
    say: Your request ({{ what }}) is still pending, waiting for approval.
  action_done:
    say: '{{ text or "That has been done." }}'
    note: 'Carried out under policy {{ policy_version }}: {{ what }}. {{ text }}'
  action_recorded:
    say: Your request ({{ what }}) was approved. This is a sandbox, so it was recorded and not run.
  action_rejected:
    say: |
      A colleague has reviewed your request ({{ what }}) and did not approve it.
      If you would like to discuss that with a person, reply "yes".
    note: The request ({{ what }}) was rejected under policy {{ policy_version }}.

  # Conversation
  article:
    say: |
      {{ text }}

      {% if from_the_team | default(false) %}
      This is our team's answer to "{{ title }}". If it does not help, say so and a colleague will take over.
      {% else %}
      This is from our help article "{{ title }}"{{ ": " ~ link if link | default(none) else "." }}
      {% endif %}
    note: Answered from {{ "the team's answer to" if from_the_team | default(false) else "the help article" }} "{{ title }}".
  suggestion:
    say: |
      {{ "Our team's answer to" if from_the_team | default(false) else "This part of our help article" }} "{{ title }}" may help{{ " (" ~ link ~ ")" if link }}:

      {{ text }}
  not_sure:
    say: I am not sure that this answers you, so I have also passed your message to a colleague.
    note: The agent was not sure of its answer, so a person took over.
  no_article:
    say: I could not find the answer in our help articles, so I have passed this to a colleague.
    note: No help article had the answer, so a person took over.
  unreadable:
    say: I can only read English, so I have passed your message to a colleague.
    note: The message was in another language, so a person took over.
  # A model answered in its own words, so there is nothing for a template to say.
  answered:
    say: ''
  small_talk:
    say: '{{ "How can I help?" if opening else "Glad to help. Write any time." }}'
  nothing_open:
    say: I can find no open request. What are you expecting news of?
  still_with_a_person:
    say: Your request is with a colleague, who will write to you. I have added your message to it.
  unclear:
    say: I am not sure what you need. Could you tell me a little more, such as the charge, invoice or plan that it is about?
  out_of_scope:
    say: I can help with our product, billing, refunds and your subscription. Which of those is it about?
  handed_over:
    say: I cannot settle this myself, so I have passed it to a colleague, along with what you have told me.
    note: The agent could not settle this, so a person took over.
  flagged:
    say: A colleague will also look at this ticket.
  needs_review:
    say: I have looked into this and passed it to a colleague, who needs to review it and will write to you.
    note: The request needed a review, so a person took over.
  human_request:
    say: I have passed this to a colleague, along with what you have told me. They will write to you.
    note: The customer asked for a person, who took over.
  did_not_help:
    say: I am sorry that this did not help. I have passed your question to a colleague.
    note: The answer did not help, so a person took over.
  back_to_colleague:
    say: Thank you. I have passed your reply to the colleague who wrote to you.
    note: The customer replied to a colleague, who took over again.
  exception_request:
    say: I have escalated this as an exception, along with what you have told me. A colleague will decide and write to you.
    note: The customer asked for an exception to the policy, and a person took over.
  forget_request:
    say: |
      I have passed your request to be forgotten to a colleague, who will confirm it with you before anything is erased.
    note: The customer asked to be forgotten, and a person took over to confirm it.
