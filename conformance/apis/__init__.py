"""One HTTP client, and a codec for each API that a model is served through."""
