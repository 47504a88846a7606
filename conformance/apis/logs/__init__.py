"""Reading logged requests, for `case` and for `audit --requests`."""
