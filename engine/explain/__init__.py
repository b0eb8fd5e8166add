"""What the instrumented rules can tell: `why`, a trace, and coverage."""
