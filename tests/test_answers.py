"""From a colleague's reply to an answer that serves other customers."""

import json
from datetime import timedelta

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from ledgerly.cli import cli
from ledgerly.errors import InvalidInputError, NotFoundError
from ledgerly.simulation import simulate
from ledgerly.support.learning import answers
from ledgerly.web.server import build
from tests.answering import DARK, OBLIQUE, SLACK, asks, publish


@pytest.mark.contract
def test_a_reply_serves_others_only_between_being_published_and_being_withdrawn(app):
    first = asks(app, "Does the app have a dark theme?", DARK)
    [draft] = app.answers.suggested()
    assert (draft.question, draft.text, draft.asked, draft.by) == ("Does the app have a dark theme?", DARK, 1, "Mo")
    assert "Appearance" not in asks(app, "Is there a dark mode?").reply

    answer = app.answers.publish(draft.id, by="Lena", question="Is there a dark mode?")
    served = asks(app, "How do I switch to night mode?")

    assert served.status == "answered" and DARK in served.reply
    assert (app.answers.suggested(), app.answers.gaps()) == ([], [])
    assert app.answers.list() == [answer.replace(used=1)] and (answer.by, answer.tickets) == ("Lena", [first.ticket_id])
    assert [(m.id, m.source, m.speaker) for m in app.memory.list(None, kind="semantic")] == [
        (answer.id, "operator", "Lena")
    ]
    app.answers.withdraw(answer.id)
    assert asks(app, "How do I switch to night mode?").status == "escalated" and app.answers.list() == []


def test_the_questions_are_grouped_again_only_when_they_have_changed(app, monkeypatch):
    sizes, grouped = [], answers.grouped
    monkeypatch.setattr(answers, "grouped", lambda some, store: sizes.append(len(some)) or grouped(some, store))
    asked = asks(app, "Does the app have a dark theme?")
    assert (len(app.answers.suggested()), len(app.answers.gaps()), sizes) == (0, 1, [1])

    app.answer(asked.ticket_id, DARK, by="Mo")

    assert (len(app.answers.suggested()), len(app.answers.gaps()), sizes) == (1, 0, [1, 1])


def test_like_questions_are_grouped_the_most_asked_first_and_the_unanswered_are_gaps(app):
    asks(app, "Does the app have a dark theme?", DARK)
    asks(app, "Do you integrate with Teams?", "Yes. Connect Teams under Settings > Integrations, and pick a channel.")
    asks(app, "Do you integrate with Slack?", SLACK)
    asks(app, "Can we get alerts in Slack?", "You can. An admin adds Slack in Settings > Integrations.")
    for text in (
        "Is there a Slack integration?",
        "Is there a Gantt chart view?",
        "Can I see a project as a Gantt chart?",
    ):
        asks(app, text)

    drafts, [gap] = app.answers.suggested(), app.answers.gaps()

    assert [draft.asked for draft in drafts] == [3, 1, 1] and "Slack" in drafts[0].text
    assert gap.asked == 2 and "Gantt" in gap.question
    with pytest.raises(InvalidInputError, match="give the text"):
        app.answers.publish(gap.id, by="Lena", question="Is there a Gantt view?")
    app.answers.publish(
        gap.id, by="Lena", question="Is there a Gantt view?", text="Open the Timeline tab of a project."
    )
    assert "Timeline" in asks(app, "Do you have Gantt charts?").reply


@pytest.mark.parametrize(
    "near",
    ["Is there an offline mode?", "How do I import projects from a CSV?", "Do you integrate with Jira?"],
)
def test_a_question_that_only_looks_like_an_answered_one_goes_to_a_person(app, near):
    publish(app)
    publish(app, "Can we get alerts in Slack?", SLACK, "Do you integrate with Slack?")
    publish(app, "Can I get a CSV of my projects?", "Press Export under Settings > Data.", "How do I export to CSV?")

    assert asks(app, near).status == "escalated"


def test_a_correction_joins_the_reply_that_it_corrects(app):
    ticket = asks(app, "Can I track mileage?", "Yes, use Expenses > Mileage.")
    app.handle(ticket.customer_id, "I cannot find that.", ticket_id=ticket.ticket_id)

    app.answer(ticket.ticket_id, "My mistake. Mileage is under Trips > New trip.", by="Mo")

    assert [draft.text for draft in app.answers.suggested()] == [
        "Yes, use Expenses > Mileage.\n\nMy mistake. Mileage is under Trips > New trip."
    ]


def test_the_answer_that_follows_a_question_back_is_the_one_that_is_drafted(app):
    ticket = asks(app, "Does the app have a dark theme?", "Which device are you on?")
    assert app.handle(ticket.customer_id, "An iPad.", ticket_id=ticket.ticket_id).status == "escalated"

    app.answer(ticket.ticket_id, DARK, by="Mo")

    assert [(draft.question, draft.text) for draft in app.answers.suggested()] == [
        ("Does the app have a dark theme?", DARK)
    ]


def test_an_answer_that_keeps_failing_goes_back_for_review_and_starts_afresh_when_published_again(app):
    answer = publish(app)
    happy, *unhappy, judged = (asks(app, "Is there a dark mode?") for _ in range(4))
    assert app.handle(happy.customer_id, "That worked, thanks!", ticket_id=happy.ticket_id).status == "answered"
    for ticket, complaint in zip(unhappy, ["That did not help.", "I don't have that menu."], strict=True):
        assert app.handle(ticket.customer_id, complaint, ticket_id=ticket.ticket_id).status == "escalated"
    assert [(each.used, each.failed) for each in app.answers.list()] == [(4, 2)]

    app.feedback(judged.ticket_id, correct=False, by="Kim")

    assert app.answers.list() == [] and asks(app, "Is there a dark mode?").status == "escalated"
    back = app.answers.suggested()[0]
    assert back.id == answer.id and "3 of the 4" in back.review
    app.answers.publish(back.id, by="Lena", question=back.question, text="It has moved to Settings > Theme.")
    again = asks(app, "Is there a dark mode?")
    app.handle(again.customer_id, "That did not help.", ticket_id=again.ticket_id)
    assert "Settings > Theme" in again.reply and len(app.answers.list()) == 1


@pytest.mark.contract
def test_a_wording_that_a_person_gives_the_answer_to_is_learned_and_erasure_unlearns_it(app):
    answer = publish(app)
    asker = asks(app, OBLIQUE, f"Hi Kim, {DARK}")
    asks(
        app,
        "Quillibert wonders: is there a Gantt view?",
        "Open the Timeline tab of a project.",
        {"id": asker.customer_id},
    )
    learned = app._context.search_help(OBLIQUE, 1)[0]
    assert learned.answer_id == answer.id and len(app.answers.list()[0].tickets) == 2

    app.erase(asker.customer_id)

    assert app._context.search_help(OBLIQUE, 1)[0].chance < learned.chance / 2
    assert app.answers.suggested() == [] and app.answers.list() == [answer]
    assert app.files_holding("Quillibert", "dazzling") == []


def test_a_reply_in_other_words_is_shown_beside_the_published_answer_and_can_join_it(app):
    answer = publish(app)
    asks(
        app,
        OBLIQUE,
        "Pick Dark in Profile > Appearance. All devices follow.",
    )

    [draft] = app.answers.suggested()
    joined = app.answers.publish(draft.id, by="Lena", question="is there a DARK mode", text=DARK)

    assert draft.resembles == joined.id == answer.id and len(joined.tickets) == 2 and len(app.answers.list()) == 1


def test_the_askers_words_go_with_their_thread_and_the_answer_stays(app, clock):
    answer = publish(app)
    asks(app, "Is there a Gantt view?")

    clock.now += timedelta(days=366)
    app.memory.maintain()

    assert (app.answers.gaps(), app.answers.list()) == ([], [answer.replace(tickets=[])])


def test_an_import_drafts_from_staff_replies_in_any_order_and_from_no_private_note(app, home, tmp_path):
    app.billing.add({"customers": [{"id": id, "email": f"{id}@x.example"} for id in "abc"]})
    rows = [
        ("1", "a", "agent", "true", 2, DARK),
        ("1", "a", "customer", "true", 1, "Does the app have a dark theme?"),
        ("2", "b", "customer", "true", 1, "Is there a night mode for the app?"),
        ("2", "b", "agent", "false", 2, "Note to self: these people never read the manual."),
        ("2", "b", "agent", "true", 3, "There is. Pick Dark in Profile > Appearance."),
        ("4", "c", "customer", "true", 1, "Can I track mileage?"),
        ("4", "c", "agent", "true", 2, "Your request (4) has been received. Our office hours are nine to five."),
        ("4", "c", "customer", "true", 3, "Never mind that. You charged me twice."),
        ("4", "c", "agent", "true", 4, "It goes back to Visa 4242 within five days."),
        ("3", "c", "customer", "true", 1, "We were billed twice."),
        ("3", "c", "agent", "true", 2, "Sorry about that. It should clear by itself within a week."),
    ]
    lines = [f'{t},{c}@x.example,{by},{public},2020-03-0{day},"{text}"' for t, c, by, public, day, text in rows]
    (file := tmp_path / "past.csv").write_text(
        "\n".join(["ticket_id,email,author_type,public,created_at,text", *lines])
    )

    def ledgerly(*words):
        done = CliRunner().invoke(cli, [*words, "--home", str(home), "--json"])
        assert done.exit_code == 0, done.output
        return [json.loads(line) for line in done.stdout.splitlines()]

    ledgerly("import", str(file))
    [draft] = ledgerly("answers", "suggested")
    assert draft["asked"] == 2 and "Appearance" in draft["text"] and app.files_holding("never read the manual") == []
    ledgerly("answers", "withdraw", draft["id"])
    ledgerly("import", str(file))
    assert ledgerly("answers", "suggested") == []

    ledgerly("answer", asks(app, "Can we get alerts in Slack?").ticket_id, SLACK)
    ledgerly("answers", "publish", ledgerly("answers", "suggested")[0]["id"], "--question", "Slack?", "--by", "Lena")
    assert [(each["text"], each["by"]) for each in ledgerly("answers", "list")] == [(SLACK, "Lena")]


def test_the_api_publishes_in_the_reviewers_name_and_shows_a_submitter_no_draft(app):
    asks(app, "Does the app have a dark theme?", DARK)
    asks(app, "Is there a Gantt view?")
    lena, desk = (
        TestClient(
            build(app),
            "http://localhost/api",
            headers={"Authorization": f"Bearer {app.tokens.create(name, role=role)}"},
        )
        for name, role in (("Lena", "review"), ("desk", "submit"))
    )

    [draft], [gap] = lena.get("/answers/suggested").json(), lena.get("/answers/gaps").json()
    published = lena.post(f"/answers/{draft['id']}/publish", json={"question": "Is there a dark mode?"}).json()

    assert lena.get("/answers").json() == [published] and published["by"] == "Lena"
    assert {desk.get(path).status_code for path in ("/answers", "/answers/suggested", "/answers/gaps")} == {403}
    assert [lena.delete(f"/answers/{gap['id']}").status_code for _ in range(2)] == [204, 404]
    with pytest.raises(NotFoundError):
        app.answers.publish(draft["id"], by="Lena", question="Again?")


def test_in_the_simulator_hand_overs_fall_for_ledgerly_and_not_for_a_baseline(tmp_path):
    topics = {
        "dark": {
            "question": "Is there a dark mode?",
            "answers": [DARK],
            "asked": ["Is there a dark theme?", "How do I get night mode?", "Can the app be dark?"],
        },
        "slack": {
            "question": "Do you work with Slack?",
            "answers": [SLACK],
            "asked": ["Is there a Slack app?", "Can we get alerts in Slack?", "How do I link Slack?"],
        },
    }
    (file := tmp_path / "topics.yaml").write_text(json.dumps(topics))

    report = simulate(tickets=1, questions=6, topics=file, contenders=["no-memory", "ledgerly"], scorecard=False)

    endings = {name: [e.ending for e in ended if e.answered_before] for name, ended in report.questions.items()}
    assert endings == {"no-memory": ["handed over"] * 4, "ledgerly": ["answered"] * 4}
    assert "Hand-overs of questions answered before" in report.html()
