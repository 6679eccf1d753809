"""Stripe and Ledgerly disagree about some currencies' minor unit.

Ledgerly's amounts have the decimals listed in `money.py`. Stripe's have two, with the exceptions below.
So 500 ISK is 500 here and 50000 there, and likewise for UGX, HUF, IDR, COP and others.
"""

from ledgerly.billing.money import decimals

_NO_DECIMALS = "bif clp djf gnf jpy kmf krw mga pyg rwf vnd vuv xaf xof xpf"
_THREE_DECIMALS = "bhd jod kwd omr tnd"
_DECIMALS = dict.fromkeys(_NO_DECIMALS.split(), 0) | dict.fromkeys(_THREE_DECIMALS.split(), 3)


def from_stripe(amount: int, currency: str) -> int:
    """Rounded down, so that a charge is never taken for more than it was."""
    ours, theirs = _minor_units(currency)
    return amount * ours // theirs


def to_stripe(amount: int, currency: str) -> int:
    ours, theirs = _minor_units(currency)
    return amount * theirs // ours


def _minor_units(currency: str) -> tuple[int, int]:
    return 10 ** decimals(currency), 10 ** _DECIMALS.get(currency, 2)
