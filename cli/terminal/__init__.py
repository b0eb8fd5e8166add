"""The table: people round one screen, and what `riskctl play` shows them and takes from them."""
