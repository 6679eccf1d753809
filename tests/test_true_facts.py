"""Only the customer's own, present, standing claims become facts, and each replaces only what it contradicts."""

import json
from datetime import UTC, datetime, timedelta

import pytest

both_ways_in = pytest.mark.parametrize("kind", ["episodic", "semantic"])
PROFILE = {
    "tax_id": "DE123456789",
    "billing_owner": "Dana Whitfield",
    "billing_email": "ap@acme.example",
    "contact_channel": "email",
    "billing_address": "12 Mill Lane, Leeds LS1 4AB",
}
ON_FILE = (
    "Our VAT number is DE123456789. Dana Whitfield is our billing owner. Send invoices to ap@acme.example."
    " Contact us by email. Our billing address is 12 Mill Lane, Leeds LS1 4AB."
)


def day(month, number=1, year=2026):
    return datetime(year, month, number, tzinfo=UTC)


def current(memory, customer="c"):
    return [fact.value for fact in memory.list(customer, kind="semantic")]


@pytest.fixture
def known(memory):
    memory.remember("c", ON_FILE, at=day(1))
    assert memory.profile("c") == PROFILE
    return memory


@pytest.mark.parametrize(
    "text",
    [
        "My list of projects is a mess.",
        "Can the app be put into Romanian? Some staff struggle with English.",
        "I lost my phone and cannot get into the account.",
        "The email with the code never arrives.",
        "I need more details about this fee.",
        "I want to use the account before the check is done.",
        "Our reseller's VAT number is FR40303265045.",
        "The invoice shows VAT number DE999888777, which is wrong",
        "Our accountant's address is 4 Quay Road, Cork.",
        "Your invoice lists Tom Grady as our billing contact.",
        "Please resend just the March invoice to auditor@tally.example.",
        "Could you send a copy of the last receipt to lena@loans.example?",
        "Phone calls are the worst way to reach me.",
        "Back in 2021 our billing owner was Kai Brandt.",
        "Two years ago our VAT number was DE555666777.",
        "Dana Whitfield has never been paid back for that.",
        "The billing date I gave you was wrong.",
        "The invoice number I gave you was wrong.",
        "The shipping address I gave you was wrong.",
        "Please ignore the billing screenshot I sent.",
        "You said you would send the invoice to ap@acme.example. You never did.",
        "Dana should have been copied in. She never was.",
        "Our VAT number DE123456789 is not on the invoice.",
        "Invoices are not arriving at ap@acme.example.",
        "Sorry, my mistake, I found the invoice.",
        "The VAT number of our parent company is DE999888777.",
        "Our accountant has moved to 5 Dock Road, Hull HU1 2AA.",
        "My home address is 5 Dock Road, Hull HU1 2AA.",
        "Tom Reed handles billing at our partner agency.",
        "Our developer is in the Pacific time zone.",
        "You are still sending invoices to old@acme.example.",
        "Invoices keep going to old@acme.example.",
        "You have our VAT number as DE999888777, which is incorrect.",
        "The dashboard shows our time zone as PST.",
        "We used to get invoices at old@acme.example.",
        "Before Dana, Tom Reed handled our billing.",
        "Please send invoice INV-1042 to tom@audit.example.",
        "I need to check with my boss before changing the plan.",
        "Until 1 May please send invoices to new@acme.example.",
    ],
)
def test_what_is_not_the_customers_own_standing_claim_leaves_the_profile_alone(known, text):
    known.remember("c", text)
    known.remember("new", text)

    assert (known.profile("c"), known.profile("new")) == (PROFILE, {})


def test_a_claim_about_the_past_is_history_only(known):
    known.remember("c", "Back in 2021 our billing owner was Kai Brandt.")

    assert known.profile("c", as_of=day(6, year=2021)) == {"billing_owner": "Kai Brandt"}
    assert known.profile("c", as_of=day(6, year=2022)) == {}


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("Please disregard the VAT number I sent, it was a typo.", "tax_id"),
        ("The billing address I gave you in January was a mistake.", "billing_address"),
        ("You keep saying our owner is Dana. She never was.", "billing_owner"),
        ("Please disregard the email address I sent.", "billing_email"),
        ("Sorry, I gave you the wrong VAT number.", "tax_id"),
        ("That VAT number was a typo.", "tax_id"),
        ("Dana Whitfield was never our billing owner.", "billing_owner"),
    ],
)
@pytest.mark.parametrize("by_ticket", [False, True])
def test_a_fact_can_be_taken_back_by_its_name_or_its_value(app, customer, text, key, by_ticket):
    app.memory.remember(customer, ON_FILE, at=day(1))

    said = app.handle(customer, text).reply if by_ticket else app.memory.remember(customer, text)

    assert [f.key for f in app.memory.list(customer, history=True) if f.status == "retracted"] == [key]
    assert key not in app.memory.profile(customer, as_of=day(2))
    assert not any(PROFILE[key][:4] in memory.text for memory in app.memory.list(customer))
    assert not by_ticket or "disregard" in said


@pytest.mark.parametrize(
    ("text", "stands"),
    [
        ("Remind me what I said was wrong with the export?", True),
        ("Do you remember what we told you was incorrect?", True),
        ("Excuse me what I wrote before is a mistake.", False),
        ("What I told you was wrong with regard to the VAT number.", False),
    ],
)
def test_asking_what_they_had_called_wrong_takes_nothing_back(app, customer, text, stands):
    app.handle(customer, "Our VAT number is DE123456789.", ticket_id="T-1")

    app.handle(customer, text, ticket_id="T-1")

    assert ("tax_id" in app.memory.profile(customer)) == stands


@pytest.mark.parametrize(
    ("text", "key", "value"),
    [
        ("Please disregard the VAT number I sent. Our VAT number is DE987654321.", "tax_id", "DE987654321"),
        ("The time zone I gave you was wrong, we are on EST.", "time_zone", "EST"),
        ("Our billing contact is Will Turner.", "billing_owner", "Will Turner"),
        ("Please send the monthly invoice to new@acme.example.", "billing_email", "new@acme.example"),
        ("Our billing email is now n@acme.example, and we will pay on Friday.", "billing_email", "n@acme.example"),
        ("Dana has left the company.", "billing_owner", None),
        ("Dana no longer works here.", "billing_owner", None),
    ],
)
def test_what_is_plainly_stated_holds_at_once(known, text, key, value):
    known.remember("c", text)

    assert known.profile("c") == {name: held for name, held in (PROFILE | {key: value}).items() if held}


@both_ways_in
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("We host on AWS.", "We migrated everything to GCP."),
        ("Our infrastructure runs on Azure.", "We moved to Hetzner last month."),
        ("We pay by bank transfer.", "We switched from bank transfer to card."),
        ("We use Xero for accounting.", "Our books are in QuickBooks now."),
        ("We use Slack.", "We have moved everyone over to Teams."),
        ("We use Miro for workshops.", "We replaced Miro with Mural."),
        ("Our payment terms are net 30.", "We are on net 60 now."),
        ("Our purchase order is PO-4410.", "Our new PO number is PO-5521."),
        ("We are based in Austin.", "We relocated to Denver."),
    ],
)
def test_an_open_fact_is_replaced_whatever_the_wording(memory, kind, first, second):
    memory.remember("c", first, kind=kind, at=day(1))
    memory.remember("c", second, kind=kind, at=day(2))

    assert current(memory) == [second]
    assert [fact.value for fact in memory.list("c", kind="semantic", as_of=day(1, 15))] == [first]


def test_the_new_value_is_found_by_its_attribute(memory):
    memory.remember_many("c", [{"text": text} for text in ("We host on AWS.", "We migrated everything to GCP.")])

    assert [entry.memory.text for entry in memory.recall("c", "Where do they host?")] == [
        "We migrated everything to GCP."
    ]


@both_ways_in
@pytest.mark.parametrize(
    "both",
    [
        ["Our purchase order for 2026 is PO-4410.", "Our purchase order for 2027 is PO-5521."],
        ["Our budget code for 2026 is B-17.", "Our budget code for 2027 is B-90."],
        ["We have an office in Berlin.", "We have an office in Paris."],
        ["We run a campus in Dundee.", "We run a campus in Perth."],
        ["We host on AWS.", "We use GCP for machine learning."],
        ["We host on AWS.", "We do not use GCP."],
        ["Our design team has 8 seats.", "Our support team has 22 seats."],
        ["We use Slack.", "We use Teams."],
        ["We have 40 seats.", "We have 5 unused seats."],
        ["We have 20 seats in London.", "We have 12 seats in Paris."],
        ["We have 20 desks in London.", "We have 12 desks in Paris."],
        ["Our PO for March is PO-1001.", "Our PO for April is PO-2002."],
    ],
)
def test_facts_that_can_both_be_true_stand_side_by_side(memory, kind, both):
    for month, text in enumerate(both, 1):
        memory.remember("c", text, kind=kind, at=day(month))

    assert current(memory) == both
    assert not any(entry.memory.possibly_outdated for entry in memory.recall("c", both[0]))


@both_ways_in
@pytest.mark.parametrize("k", [1, 5])
def test_where_it_cannot_tell_the_newer_statement_comes_first_and_the_older_is_marked(memory, kind, k):
    memory.remember("c", "Our auditors are Pike & Lowell.", kind=kind, at=day(1))
    memory.remember("c", "Garrow Partners took over the audit last month.", kind=kind, at=day(2))

    found = [entry.memory for entry in memory.recall("c", "Are Pike & Lowell their auditors?", k=k)]

    assert [(m.text[:6], m.possibly_outdated) for m in found] == [("Garrow", False), ("Our au", True)][:k]
    assert not memory.recall("c", "auditors", as_of=day(1, 15))[0].memory.possibly_outdated


@pytest.mark.parametrize(
    "text",
    [
        "From 1 April our address will be 9 Dock Parade, Hull.",
        "Our billing address will be 9 Dock Parade, Hull, starting April 1st.",
        "As of next month, our billing address is 9 Dock Parade, Hull.",
        "Our new address from 1 April is 9 Dock Parade, Hull.",
        "We're moving on 1 April. Our new address will be 9 Dock Parade, Hull.",
        "Our billing address will be 9 Dock Parade, Hull at the end of the month.",
        "In 22 days our billing address will be 9 Dock Parade, Hull.",
        "From Q2 our billing address will be 9 Dock Parade, Hull.",
        "Effective 2026-04-01 our billing address changes to 9 Dock Parade, Hull.",
    ],
)
def test_a_claim_that_is_dated_ahead_takes_effect_on_its_day(known, clock, text):
    known.remember("c", text)

    assert known.profile("c") == PROFILE
    assert PROFILE["billing_address"] in current(known)
    assert known.profile("c", as_of=day(4))["billing_address"] == "9 Dock Parade, Hull"

    clock.now = day(4)
    assert known.profile("c")["billing_address"] == "9 Dock Parade, Hull"
    assert "Mill Lane" not in " ".join(entry.memory.text for entry in known.recall("c", "billing address"))
    assert known.profile("c", as_of=day(4) - timedelta(seconds=1)) == PROFILE


@pytest.mark.parametrize(
    "second_thought",
    [
        "Sorry, that was wrong, forget it",
        "Priya will not be our billing owner after all.",
        "From 1 June our billing owner will be Priya.",
    ],
)
def test_the_reply_names_the_day_and_the_change_can_be_called_off_or_put_off(app, customer, clock, second_thought):
    app.handle(customer, "Dana is our billing owner")

    asked = app.handle(customer, "From 1 April Priya will be our billing owner.")
    app.handle(customer, second_thought, ticket_id=asked.ticket_id)
    clock.now = day(5)

    assert "Priya, from 1 April 2026" in asked.reply
    assert app.memory.profile(customer)["billing_owner"] == "Dana"


@pytest.mark.parametrize(
    "text", ["As of 1 March our billing owner is Priya.", "Priya has been our billing owner since October."]
)
def test_a_day_that_has_passed_is_not_taken_for_next_years(known, text):
    known.remember("c", text)

    assert known.profile("c")["billing_owner"] == "Priya"


@pytest.mark.parametrize("text", ["cheers mate", "hang on a tick", "Ta very much, boss!", "ok gimme a min", "righto"])
def test_small_talk_leaves_nothing(memory, text):
    assert memory.remember("c", text) is None


def test_a_question_that_is_asked_again_finds_its_answer_first(memory):
    question = "Which region is our data stored in?"
    memory.remember("c", question, ticket_id="t")
    memory.remember("c", "Frankfurt, and it stays in the EU.", source="agent", speaker="agent", ticket_id="t")
    memory.remember("c", "When does our contract end?", ticket_id="u")
    memory.remember("c", "Our contract runs until June 2027.", ticket_id="v")

    assert "Frankfurt" in memory.recall("c", question)[0].memory.text
    assert "June" in memory.recall("c", "When does our contract end?")[0].memory.text


def test_a_model_says_whose_which_attribute_and_from_when(llm_app, server, clock):
    def says(text, **fact):
        server.script["extract"] = [json.dumps({"facts": [{"quote": text, "value": text} | fact]})]
        llm_app.memory.remember("c", text)

    says("Unser Server steht bei Strato.", attribute="hosting")
    says("Der Händler nutzt Ionos.", attribute="hosting", whose="other")
    says("Nur heute bitte über Netcup.", attribute="hosting", change="this_once")
    says("Ab April läuft alles bei Hetzner.", attribute="Hosting", first_day="2026-04-01")
    assert current(llm_app.memory) == ["Unser Server steht bei Strato."]

    clock.now = day(4)
    assert current(llm_app.memory) == ["Ab April läuft alles bei Hetzner."]
