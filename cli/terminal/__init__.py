"""`riskctl play`: shows a table in a terminal, and reads what people type."""
