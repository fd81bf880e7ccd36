"""What `holdform.decoding` and `holdform.transformers` need beside the engine."""
