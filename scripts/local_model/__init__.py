"""A real language model on loopback, with no key. See docs/start/local-model.md."""
