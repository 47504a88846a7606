"""The page's tooltips: the definition of each term, and the rule of each of `probe`'s checks."""

TERMS = {
    "finding": "One bug: the failures and warnings that have one cause.",
    "id": "The finding's name in results and known-failures files, and for report --bug-report.",
    "family": "Models that share a format: a chat template, and markers around reasoning.",
    "parser": "The reasoning parser. It splits the output into reasoning and content, and tells "
    "the engine when the schema starts to apply.",
    "engine": "The inference engine, with its release. “builtin” is thinkcheck's own loop around "
    "a parser class.",
    "backend": "The library that turns a schema into a mask over tokens.",
    "api": "The route by which a client's request enters the engine.",
    "case": "A request, what a scripted model writes in reply, and what the client must get. "
    "[true] or [false] after its name is the thinking setting.",
    "check": "A rule that is tested on each case.",
    "boundary": "The first output token that must obey the schema. If it is found late or never, "
    "the schema is ignored. If it is found early, the schema is forced onto the reasoning.",
    "marker": "Text that opens or closes reasoning, or starts a tool call.",
    "step": "The tokens that reach the parser at once. Speculative decoding brings several.",
    "constrained": "The grammar masked this token, so it had to obey the schema.",
    "fixed in": "The first release that was measured not to have this bug. “In part” means that "
    "some of the requests shown still fail there or later, for another bug.",
    "default": "The chosen clients meet it with their default options, or your own requests do.",
    "some": "It takes a request field or message that the chosen clients do not send by default.",
    "trace": "Each call that the parser or the backend got, and what it returned. For a server, "
    "each event of the stream.",
    "new": "This fault of a real engine matches no entry in thinkcheck's catalogue of known bugs.",
    "rare": "It takes a quoted marker, an output cut off inside a marker, or a setting that few "
    "clients send. It is still a fault.",
    "warning": "Advisory: engines may reasonably differ here. It does not fail the run.",
    "known": "It is listed in the known-failures file, so it does not fail the run.",
    "stand-in": "A small tokenizer and template that thinkcheck builds from the family file. "
    "The publisher's own files may differ.",
}

PROBE_RULES = {
    "schema": "the answer is the one document that the schema allows",
    "reasoning": "a model that reasons without a schema also reasons with one",
    "markers": "no marker is in the answer or the reasoning",
    "switch": "there is no reasoning with thinking off, and some with thinking on",
}
