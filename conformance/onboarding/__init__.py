"""Finding a new model's format by experiment."""
