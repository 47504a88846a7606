"""Case, family and known-failures files: their models, and loading them."""
