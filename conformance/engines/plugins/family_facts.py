"""The names through which an engine's adapter knows its family.

A plugin does not hold this module. `source.py` writes the family's own values in its place.
"""

from thinkcheck.parsers.markers import MarkerParser

FamilyParser = MarkerParser
PARSER_NAME = "thinkcheck"
STOP_TOKENS: tuple[str, ...] = ()
HAS_SPECIAL_MARKERS = False
