"""Money, billing records, what they show, and the ledger through which every refund is paid."""
