"""Questions that no article covers, and the steps by which a colleague answers them."""

from itertools import count

DARK = "Choose Dark under Profile > Appearance, and it applies on all your devices."
SLACK = "Yes. Connect Slack under Settings > Integrations, and pick a channel."
OBLIQUE = "Our porters find it dazzling on the late shift. How do I change that?"
_numbers = count()


def asks(app, text, reply=None, customer=None):
    """A new customer's ticket, with a colleague's reply to it if there is one."""
    app.billing.add({"customers": [customer := customer or {"id": f"c_{next(_numbers)}"}]})
    outcome = app.handle(customer["id"], text)
    if reply:
        app.answer(outcome.ticket_id, reply, by="Mo")
    return outcome


def publish(app, asked="Does the app have a dark theme?", reply=DARK, question="Is there a dark mode?"):
    asks(app, asked, reply)
    return app.answers.publish(app.answers.suggested()[0].id, by="Lena", question=question)
