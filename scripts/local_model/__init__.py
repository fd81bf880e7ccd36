"""A real language model on loopback, with no key. See docs/local-model.md."""
