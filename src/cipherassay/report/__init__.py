"""Results as tables, figures and pages; the ledger of claims; and records."""
