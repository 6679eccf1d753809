"""CSV exports from Stripe's Dashboard."""

import csv
import io

import pytest
from typer.testing import CliRunner

from ledgerly.cli import cli
from ledgerly.errors import InvalidInputError

TWICE = "We were charged twice. Please refund the duplicate."
PAYMENT = {
    "id": "ch_1",
    "Created date (UTC)": "2026-03-07 09:00:00",
    "Amount": "1280.50",
    "Amount Refunded": "0.00",
    "Currency": "usd",
    "Captured": "true",
    "Status": "Paid",
    "Refunded date (UTC)": "",
    "Card Last4": "9731",
    "Card Address Line1": "4 Quillon Yard",
    "Customer ID": "cus_1",
    "Customer Email": "ap@fernhill.example",
    "Dispute Status": "",
    "Invoice ID": "in_1",
    "Invoice Number": "FH-0042",
}
AGAIN = PAYMENT | {"id": "ch_2", "Created date (UTC)": "2026-03-07 09:04:00"}
INVOICE = {
    "id": "in_1",
    "Customer": "cus_1",
    "Number": "FH-0042",
    "Date (UTC)": "2026-03-07 08:00",
    "Amount Due": "1280.50",
    "Total": "1280.50",
    "Currency": "usd",
    "Status": "paid",
    "Subscription": "sub_1",
    "Minimum Line Item Period Start (UTC)": "2026-03-07 08:00",
    "Maximum Line Item Period End (UTC)": "2026-04-07 08:00",
}
SUBSCRIPTION = {
    "id": "sub_1",
    "Customer ID": "cus_1",
    "Plan": "pro",
    "Quantity": "13",
    "Status": "active",
    "Current Period End (UTC)": "2026-04-07 08:00",
    "Cancel At Period End": "false",
}


def table(*rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "exports").mkdir()
    return tmp_path / "exports"


@pytest.fixture
def load(app, folder):
    def load_rows(*rows, **dialect):
        (folder / "payments.csv").write_text(table(*rows, **dialect))
        return app.billing.load(folder / "payments.csv")

    return load_rows


def proposed(app, text=TWICE):
    return [approval.args["amount"] for approval in app.handle("cus_1", text).approvals]


def test_payments_alone_show_a_duplicate_and_the_reviewer_is_told_what_is_unknown(app, load):
    load(AGAIN, PAYMENT)

    [approval] = app.handle("cus_1", TWICE).approvals

    assert approval.args == {"charge_id": "ch_2", "amount": 128050}
    assert "the invoice's total and any credit are unknown" in approval.diagnosis
    assert app.files_holding("Quillon") == app.files_holding("Last4") == []


@pytest.mark.parametrize(
    "change",
    [
        {"Created date (UTC)": "2026-03-08 10:00:00"},
        {"Amount": "640.25"},
        {"Invoice ID": ""},
        {"Invoice ID": "in_2"},
        {"Amount Refunded": "100.00"},
    ],
)
def test_anything_less_plain_goes_to_a_person(app, load, change):
    load(PAYMENT, AGAIN | change)

    outcome = app.handle("cus_1", TWICE)

    assert (outcome.status, outcome.approvals) == ("escalated", [])


@pytest.mark.parametrize(
    "change",
    [
        {"Status": "Failed"},
        {"Captured": "FALSE"},
        {"Captured": "false", "Status": "Refunded", "Amount Refunded": "1280.50"},
        {"Status": "Refunded", "Amount Refunded": "1280.50"},
        {"Dispute Status": "needs_response"},
        {"Status": "Dispute lost"},
        {"id": "", "Status": "requires_payment_method"},
    ],
)
def test_money_that_was_never_taken_or_has_gone_back_is_not_refunded(app, load, change):
    load(PAYMENT, AGAIN | change)

    assert proposed(app) == []


def test_no_later_or_earlier_export_undoes_or_doubles_a_refund(app, load):
    load(PAYMENT, AGAIN)
    app.approve(app.handle("cus_1", TWICE).approvals[0].id, by="finance", amount=50000)

    for exported, on_record in (("0", 50000), ("500", 50000), ("700", 70000), ("700", 70000), ("0", 70000)):
        load(PAYMENT, AGAIN | {"Amount Refunded": exported})

        assert sum(refund.amount for refund in app.billing.refunds("cus_1")) == on_record


def test_a_folder_joins_its_exports_and_names_the_files_that_it_leaves_out(app, folder):
    customer = {"id": "cus_1", "Email": "new@fernhill.example", "Name": "Fernhill", "Address Line1": "4 Quillon Yard"}
    files = {"a": [PAYMENT, AGAIN], "b": [AGAIN], "c": [INVOICE], "d": [SUBSCRIPTION], "e": [customer]}
    for name, rows in (files | {"payouts": [{"id": "po_1", "Amount": "5"}]}).items():
        (folder / f"{name}.csv").write_text(table(*rows))

    [left_out] = app.billing.load(folder)
    reply = app.handle("cus_1", "When do we renew, and on how many seats?").reply

    assert left_out.startswith("payouts.csv: left out")
    assert app.billing.customer("cus_1").email == "new@fernhill.example"
    assert all(figure in reply for figure in ("7 April 2026", "13 seats", "$1,280.50"))
    assert proposed(app) == [128050]
    assert app.files_holding("Quillon") == []


def test_an_export_keeps_what_a_billing_file_said(app, load, folder):
    bill = {"id": "in_1", "customer_id": "cus_1", "amount": 128050, "currency": "usd", "created_at": "2026-03-07"}
    owner = {"id": "cus_1", "email": "cfo@fernhill.example", "contacts": ["kai@fernhill.example"]}
    app.billing.add({"customers": [owner], "invoices": [bill | {"credited": 28050}]})
    (folder / "invoices.csv").write_text(table(INVOICE))
    load(PAYMENT, AGAIN)

    app.billing.load(folder)

    assert owner.items() <= app.billing.customer("cus_1").to_json().items()
    assert proposed(app) == [100000]


def test_a_renewal_is_not_refunded_on_an_export_since_it_shows_no_credit(app, load, folder):
    (folder / "invoices.csv").write_text(table(INVOICE | {"Maximum Line Item Period End (UTC)": "2027-03-07"}))
    load(PAYMENT)
    app.billing.load(folder)

    outcome = app.handle("cus_1", "We did not want the annual renewal. Please refund it.")

    assert (outcome.status, outcome.approvals) == ("escalated", [])


@pytest.mark.parametrize(
    ("cells", "separator", "amount"),
    [
        ({"Amount": "1.280,50", "Amount Refunded": "0,00", "Captured": "WAHR"}, ";", 128050),
        ({"Amount": "1280.5", "Amount Refunded": "0", "Captured": "TRUE"}, "\t", 128050),
        ({"Amount": "$1,280.50", "Created date (UTC)": "2/27/26 9:00"}, ",", 128050),
        ({"Amount": "1,280"}, ",", 128000),
        ({"Amount": "79.90000000000001"}, ",", 7990),
        ({"Amount": "8000", "Currency": "JPY"}, ",", 8000),
        ({"Amount": "5.120", "Amount Refunded": "0.000", "Currency": "kwd"}, ",", 5120),
    ],
)
def test_a_spreadsheets_spelling_gives_the_same_amount(app, load, cells, separator, amount):
    load(PAYMENT | cells, delimiter=separator)

    assert [(charge.amount, charge.status) for charge in app.billing.charges("cus_1")] == [(amount, "succeeded")]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"Amount": "1,280", "Amount Refunded": "0"}, "Amount is '1,280', which could be 1.280 or 1280"),
        ({"Amount": "1.28E+03"}, "Amount is '1.28E"),
        ({"Created date (UTC)": "03/07/2026 09:00"}, "day and month are ambiguous"),
        ({"Status": "Bezahlt"}, "Status is 'Bezahlt'"),
        ({"Status": "Refunded"}, "does not say how much"),
        ({"Amount": ""}, "Amount is empty"),
    ],
)
def test_a_row_that_cannot_be_read_refuses_the_file(app, load, cells, cause):
    with pytest.raises(InvalidInputError, match=f"payments.csv, row 3: .*{cause}"):
        load(PAYMENT | {"Amount": "80", "Amount Refunded": "0"}, AGAIN | cells)

    assert app.billing.customer("cus_1") is None


def test_a_missing_column_is_named(load):
    with pytest.raises(InvalidInputError, match="needs Amount Refunded"):
        load({name: cell for name, cell in PAYMENT.items() if name != "Amount Refunded"})


def test_a_row_with_no_customer_is_reported_and_the_rest_is_loaded(home, folder):
    (folder / "payments.csv").write_text(table(PAYMENT, AGAIN | {"Customer ID": ""}))
    (folder / "tickets.jsonl").write_text('{"email": "ap@fernhill.example", "text": "What is invoice FH-0042?"}')

    arguments = ["run", str(folder / "tickets.jsonl"), "--billing", str(folder / "payments.csv")]
    result = CliRunner().invoke(cli, [*arguments, "--home", str(home)])

    assert "payments.csv, row 3: ch_2 has no customer" in result.stderr
    assert "$1,280.50" in result.stdout
