"""Violation a new model's format by experiment."""
