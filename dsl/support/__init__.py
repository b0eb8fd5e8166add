"""What every layer shares: errors, messages, text, limits, files and the cache."""
