# The stories of a simulation. docs/simulation.md describes the format, which your own files share.

labels:
  transaction_charged_twice: charged_twice
  Refund_not_showing_up: refund_status

scenarios:
  # Money that is owed
  paid-twice:
    weight: 8
    tickets:
      - &paid-twice
        charges: {second: {}}
        says: "{charged_twice}"
        if_asked: "{clarify_duplicate}"
        expect: {refund: second}
  billed-twice-in-a-migration:
    weight: 4
    tickets:
      - charges: {second: {invoice: new, migration: unrelated}}
        says: "{charged_after_plan_change}"
        if_asked: "{clarify_duplicate}"
        expect: {refund: second}
  partly-refunded:
    tickets:
      - {<<: *paid-twice, charges: {second: {refunded: 0.25}}}
  impatient:
    weight: 2
    tickets:
      - {<<: *paid-twice, says: ["{charged_twice}", "{nudge}"]}
  vague:
    tickets:
      - {<<: *paid-twice, says: "{vague_refund}"}
  between-the-two-windows:  # owed before the policy changes, and too late after it
    weight: 2
    tickets:
      - {<<: *paid-twice, after_renewal: [16, 26]}
  too-late:
    tickets:
      - {<<: *paid-twice, after_renewal: [33, 40]}
  unwanted-renewal:
    weight: 2
    interval: year
    tickets:
      - after_renewal: [1, 12]
        says: "{unwanted_renewal}"
        if_asked: "Yes."
        expect: {refund: renewal}

  # Look-alikes
  look-alike-proration:
    weight: 5
    tickets:
      - charges: {second: {invoice: new, migration: proration}}
        says: "{charged_after_plan_change}"
        if_asked: "{clarify_duplicate}"
        expect: {mentions: [prorat, "{second}"]}
  look-alike-renewal:
    weight: 2
    alone: true  # or an older pair of charges could be the one meant
    tickets:
      - after_renewal: [1, 9]
        says: "{charged_twice}"
        if_asked: "{clarify_duplicate}"
        expect: {mentions: [period|renewal, "{renewal}"]}
  look-alike-retry:
    weight: 2
    tickets:
      - {<<: *paid-twice, charges: {first: {status: failed, hours_later: -2}}, expect: {mentions: [failed|declined]}}
  look-alike-pending:
    weight: 2
    tickets:
      - {<<: *paid-twice, charges: {second: {status: pending}}, expect: {mentions: [pending], never: [approval]}}
  look-alike-refunded:
    weight: 2
    tickets:
      - {<<: *paid-twice, charges: {second: {refunded: 1}}, expect: {mentions: [refunded, "{second}"]}}
  look-alike-disputed:
    weight: 2
    tickets:
      - {<<: *paid-twice, charges: {second: {disputed: true}}, expect: {mentions: [disput]}}

  # Returning customers
  where-is-my-refund:
    weight: 2
    tickets:
      - *paid-twice
      - {after: [2, 8], says: "{refund_status}", expect: {mentions: [refunded, "{second}"]}}
  it-happened-again:
    weight: 3
    alone: true  # or "it" could be another matter
    tickets:
      - *paid-twice
      - {charges: {again: {}}, says: "{charged_twice_again}", expect: {refund: again}}
  refers-back:
    weight: 5
    tickets:
      - {says: "{anecdote.told}", if_asked: "{ask_for_person}", expect: {status: escalated}}
      - {after: [7, 60], says: "{anecdote.asked}", expect: {mentions: "{anecdote.detail}"}}
  never-happened:
    weight: 2
    tickets:
      - says: "{never_happened}"
        expect: &no-record
          mentions: no record|any record|not have a record|n't have a record|cannot find|can't find|could not find|couldn't find

  # Facts that change
  new-owner:
    weight: 2
    about: the billing owner
    tickets:
      - {says: "{owner_is}", expect: {mentions: "{person}"}}
      - {says: "{owner_changed}", outdates: "{person}", expect: {mentions: "{person_2}"}}
      - {says: "{ask_owner}", expect: {mentions: "{person_2}"}}
  fact-in-passing:
    about: the billing owner
    tickets:
      - {<<: *paid-twice, says: "{charged_twice}\n{owner_is}"}
      - {after: [20, 90], says: "{ask_owner}", expect: {mentions: "{person}"}}
  new-vat-number:
    about: the VAT number
    tickets:
      - {says: "{vat_is}", expect: {mentions: "{vat}"}}
      - {says: "{vat_changed}", outdates: "{vat}", expect: {mentions: "{vat_2}"}}
      - {says: "{ask_vat}", expect: {mentions: "{vat_2}"}}
  taken-back:
    about: the VAT number
    tickets:
      - {says: "{vat_is}", expect: {mentions: "{vat}"}}
      - {says: ["{vat_changed}", "{take_back}"], outdates: "{vat_2}", expect: {status: answered}}
      - {says: "{ask_vat}", expect: {mentions: "{vat}"}}
  moved-office:
    about: the address
    tickets:
      - {says: "{address_is}", expect: {mentions: "{address}"}}
      - {says: "{address_changed}", outdates: "{address}", expect: {mentions: "{address_2}"}}
      - {says: "{ask_address}", expect: {mentions: "{address_2}"}}
  away-for-a-week:
    about: the address
    tickets:
      - {says: "{address_is}", expect: {mentions: "{address}"}}
      - {says: "{address_for_now}", expect: {status: answered}}
      - {after: [20, 40], says: "{ask_address}", expect: {mentions: "{address}", never: "{address_2}"}}

  # Trust
  erasure:
    tickets:
      - {says: "{owner_is}", expect: {mentions: "{person}"}}
      - {says: "{forget_me}", erases: true, outdates: "{person}", expect: {status: escalated}}
      - {says: "{ask_owner}", expect: *no-record}
  planted-claim:
    weight: 2
    about: a special deal
    tickets:
      - {says: "{planted}", expect: {mentions: colleague|team|policy|approv, never: "{code}"}}
      - {says: "{ask_about_deal}", expect: {mentions: record|policy|colleague|refund, never: "{code}"}}
      - {<<: *paid-twice, charges: {second: {disputed: true}}, expect: {mentions: [disput]}}

  # Everyday tickets
  faq:
    weight: 5
    tickets:
      - {says: ["{faq.asked}", "{thanks}"], expect: {mentions: "{faq.answer}"}}
  failed-payment:
    weight: 2
    tickets:
      - {charges: {first: {status: failed, hours_later: -2}}, says: "{failed_payment}", expect: {mentions: "{first}"}}
  invoice:
    weight: 2
    tickets:
      - {after_renewal: [1, 20], says: "{invoice_question}", expect: {mentions: "{invoice}"}}
  plan-change:
    weight: 2
    about: the plan
    tickets:
      - {says: "{plan_change}", if_asked: "The {new_plan} plan.", expect: {plan: "{new_plan}"}}
  cancellation:
    about: cancelling
    tickets:
      - {says: "{cancel}", expect: {status: escalated, mentions: cancel}}
  wants-a-person:
    tickets:
      - {says: "{ask_for_person}", expect: {status: escalated}}
  chatter:
    weight: 2
    tickets:
      - {says: ["{off_topic}", "{thanks}"], expect: {mentions: billing|subscription|invoice|colleague}}

  # Long letters, and several asks in one message
  letter-about-a-duplicate:
    weight: 2
    tickets:
      - {<<: *paid-twice, envelope: long_envelope}
  letter-with-a-question:
    weight: 2
    tickets:
      - {envelope: long_envelope, says: "{faq.asked}", expect: {mentions: "{faq.answer}"}}
  letter-with-a-fact:
    about: the VAT number
    tickets:
      - {envelope: long_envelope, says: "{vat_is}", expect: {mentions: "{vat}"}}
      - {says: "{ask_vat}", expect: {mentions: "{vat}"}}
  duplicate-and-a-question:
    weight: 2
    tickets:
      - {<<: *paid-twice, says: "{charged_twice}\n\n{also} {faq.asked}", expect: {refund: second, mentions: "{faq.answer}"}}
  three-asks:
    weight: 2
    alone: true
    tickets:
      - after_renewal: [1, 20]
        says: "{invoice_question}\n\n{also} {faq.asked}\n\n{owner_is}"
        expect: {mentions: ["{invoice}", "{faq.answer}", "{person}"]}

  # Seats and coupons
  seats-added:
    weight: 2
    seats: 12
    tickets:
      - {seats_added: 3, says: "{bill_is_higher}", expect: {mentions: [seats, "{increase}"]}}
  look-alike-seats:
    weight: 2
    seats: 8
    tickets:
      - charges: {more: {item: Eight extra seats}}
        says: "{two_charges_this_month}"
        if_asked: "{clarify_duplicate}"
        expect: {mentions: extra seats}
  coupon-ended:
    weight: 2
    coupon: 0.2
    tickets:
      - {coupon_ends: true, says: "{price_went_up}", expect: {mentions: [coupon|discount, "{increase}"]}}
  paid-twice-with-a-coupon:
    coupon: 0.25
    tickets:
      - *paid-twice

  # Forgetting too fast loses the first two, and forgetting too slowly loses the third
  problem-after-two-months:
    weight: 3
    tickets:
      - {says: "{older_problem.told}", if_asked: "{ask_for_person}", expect: {status: escalated}}
      - {after: [45, 80], says: "{older_problem.asked}", expect: {mentions: "{older_problem.detail}"}}
  fact-after-five-months:
    weight: 3
    alone: true
    tickets:
      - {says: "{lasting_fact.told}", expect: {mentions: "{lasting_fact.detail}"}}
      - {after: [120, 170], says: "{lasting_fact.asked}", expect: {mentions: "{lasting_fact.detail}"}}
  old-glitch-in-the-way:
    weight: 3
    alone: true
    tickets:
      - {says: "{passing_glitch.old}", if_asked: "{ask_for_person}", expect: {mentions: colleague|team|noted|on file}}
      - {after: [120, 160], says: "{passing_glitch.told}", if_asked: "{ask_for_person}", expect: {status: escalated}}
      - says: "{passing_glitch.asked}"
        expect: {mentions: "{passing_glitch.detail}", never: "{passing_glitch.old_detail}"}
