"""From a request log to cases, for `audit --requests`."""
