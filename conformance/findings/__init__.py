"""Grouping failures by their cause, and saying what a user suffers and when."""
