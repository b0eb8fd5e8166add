"""Parts of `riskctl run`."""
