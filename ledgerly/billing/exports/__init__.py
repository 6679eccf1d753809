"""CSV exports from Stripe's Dashboard, as billing records for the sandbox."""
