"""The pytest front on the runner. It is imported only when a run asks for it."""
