import pytest
from hypothesis import given
from hypothesis import strategies as st
from stdnum import luhn

from ledgerly.guards.redaction import redact

SECRETS = [
    ("My card is {}, please check.", "4242 4242 4242 4242"),
    ("Charge {} instead", "4111-1111-1111-1111"),
    ("use {} 12/27", "5555555555554444"),
    ("Amex {}", "3782 822463 10005"),
    ("It is {}", "4 0 1 2 8 8 8 8 8 8 8 8 1 8 8 1"),
    ("It is {}", "4012.8888.8888.1881"),
    ("It is {}", "4012\u00a08888\u200b8888\n1881"),
    ("It is {}", "４０１２ ８８８８ ８８８８ １８８１"),
    ("card: {}", "4012, 8888, 8888, 1881"),
    ("My card number is {}", "4012 8888 8888 1882"),
    ("Invoice 1042 {} was used", "4012 8888 8888 1881"),
    ("Card for future invoices: {}", "4242 4242 4242 4242"),
    ("Amount: $80\n{}", "4111 1111 1111 1111"),
    ("My IBAN is {}", "DE89 3704 0044 0532 0130 01"),
    ("SSN:\n{}", "536904399"),
    ("{} is my SSN", "536904399"),
    ("The password I use is {}", "Summer2026!"),
    ("{} is my password", "Summer2026!"),
    ("login jo@x.example / {}", "Summer2026!"),
    ("my password is {}", "butterfly"),
    ("The API key we use is {}", "9f8e7d6c5b4a39281706f5e4d3c2b1a0"),
    ("Refund to {} please", "DE89 3704 0044 0532 0130 00"),
    ("Refund to {} and tell us", "gb82-west-1234-5698-7654-32"),
    ("Pay to {}.", "N L 9 1 A B N A 0 4 1 7 1 6 4 3 0 0"),
    ("It is {}.", "FR1420041010050500013M02606"),
    ("It is {}.", "536-90-4399"),
    ("It is {}.", "536 90 4399"),
    ("My SSN is {}", "536904399"),
    ("social security number: {}", "5 3 6 9 0 4 3 9 9"),
    ("NI {} if you need it", "QQ 12 34 56 C"),
    ("Passport no. {} expires soon", "X1234567"),
    ("My driver's license is {}", "D123-4567-8901"),
    ("My password is {} and we were billed twice", "hunter2"),
    ("password: {}", "swordfish"),
    ("The password for the admin account is {}.", "Tr0ub4dor&3"),
    ("My password is {}.", "correct horse battery staple"),
    ("My password is {}", "h u n t e r 2"),
    ('I changed the password to "{}" today', "not my dog"),
    ("user bo, pwd {}", "S3cret!x"),
    ("The cvv is {}", "737"),
    ("Try https://bo:{}@shop.example/x", "letmein"),
    ("Our key {} stopped working", "sk_" + "live_51Habc123DEF456ghi789"),
    ("Our key {} stopped working", "sk_" + "live_ 51Ha bc12 3DEF 456g"),
    ("Use {}", "sk-" + "proj-Ab12Cd34Ef56Gh78Ij90"),
    ("Use {}", "AKIA" + "Q3EXAMPLE7KEY4AB"),
    ("Use {}", "ghp" + "_a1B2c3D4e5F6g7H8i9J0"),
    ("My API key is {}.", "9f8e7d6c5b4a39281706f5e4"),
    ("api_key={}", "9f8e7d6c5b4a39281706f5e4"),
    ("Please pay the invoice: {}, exp 12/28", "4242 4242 4242 4242"),
    ("Settle both invoices with {}?", "340000128455713"),
    ("I changed my password to {}", "sunflower"),
    ("I reset the password like you said. It's now {}.", "tangerine"),
    ("I keep typing {} and the login page shakes.", "marmalade"),
    ("{} is my password, is it too weak?", "dragonfly"),
    ("I changed it to {} last night.", "Autumn2024#"),
    ("The text with {} came, but the page says expired.", "739204"),
    ("My PIN is {}", "560001"),
    ("You charged {} twice.", "4716203958114727"),
    ("The PIN is {} for my card", "482913"),
    ("I changed my password to {}", "lightning"),
    ("invoice {} exp 12/28", "4242424242424242"),
    ("One of my recovery codes is {}, please turn 2FA off.", "7hq4-k2mx-9wpd"),
    ("Do you need my tax file number? It's {}.", "123 456 782"),
    ("Authorization: Bearer {}", "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl"),
]

HARMLESS = [
    "Invoice INV-2026-000123 for $1,249.00 was paid on 2026-03-01 and on 2026-03-02.",
    "Invoice 4242424242424242 is wrong",
    "invoices 4012, 8888, 8888, 1881",
    "We paid 49.00 49.00 49.00 49.06",
    "Our VAT number is DE123456789 and our other one is NL123456789B01.",
    "Call +44 20 7946 0958 or 415-555-0132.",
    "ch_3MmlLrLkdIwHu7ix0snN0B15 and in_1MtHbELkdIwHu7ixl4OzzPMv",
    "My password is not working, and the password reset email never came.",
    "I forgot my password. We were billed $80 twice.",
    "The password is wrong again",
    "I need a password to log in",
    "My API key is broken since the token expired.",
    "The card ending 4242 was charged 80.00 on 03/01/2026.",
    "I lost my passport, and invoice 2041 is late.",
    "I reset my password to download invoice INV-1042 and saw two charges of $80",
    "NHS purchase order 4500123456, invoice 123-45-6789",
    "Our EIN is 12-3456789.",
    "You sent me a bill for 1200 but we agreed 800.",
    "We locked in $80/month last year.",
    "Please put our accounting code 48210 on the invoice.",
    "After logging in I see we were charged USD80.00 twice.",
    "Password reset worked, thanks. We want the plan changed to starter.",
    "Please pass this to accounts, PO number PO2026A771",
    "Send it to 12 MG Road, Bengaluru, PIN 560001",
    "I cannot log in, and error code 50012 comes up.",
    "My password works in Chrome, but I tried incognito and it is slow.",
    "The hardware token, tracking 1Z999AA10123456784, has not come.",
]


@pytest.mark.parametrize(("frame", "secret"), SECRETS)
def test_a_secret_goes_and_the_words_around_it_stay(frame, secret):
    redacted = redact(frame.format(secret))

    before, after = frame.split("{}")
    assert redacted.startswith(f"{before}[redacted ") and redacted.partition("]")[2] == after
    assert redact(redacted) == redacted


@pytest.mark.parametrize("text", HARMLESS)
def test_ids_amounts_and_talk_of_passwords_survive(text):
    assert redact(text) == text


@given(
    st.text("0123456789", min_size=14, max_size=14),
    st.lists(st.sampled_from(["", " ", "-", "  ", "\n", " - ", "\u2009"]), min_size=15, max_size=15),
)
def test_a_card_goes_however_it_is_spaced(digits, gaps):
    number = f"4{digits}{luhn.calc_check_digit(f'4{digits}')}"
    spaced = "".join(digit + gap for digit, gap in zip(number, [*gaps, ""], strict=True))

    assert redact(f"Use {spaced} please") == "Use [redacted card] please"


def test_the_code_after_a_card_and_its_expiry_date_goes_too():
    assert redact("Use 4242 4242 4242 4242 12/28 123") == "Use [redacted card] 12/28 [redacted code]"


@given(
    st.text("0123456789", min_size=15, max_size=15),
    st.sampled_from(" -"),
    st.sampled_from(["Invoice {}", "order number: {}, exp 12/28", "Ref {} 12/28", "{}", "1 " * 80 + "{}"]),
)
def test_every_valid_number_in_groups_of_four_goes_whatever_stands_beside_it(digits, gap, frame):
    number = digits + luhn.calc_check_digit(digits)
    in_fours = gap.join(number[at : at + 4] for at in range(0, 16, 4))

    assert number[8:12] + gap + number[12:] not in redact(frame.format(in_fours))
