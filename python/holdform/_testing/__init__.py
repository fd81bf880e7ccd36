"""The parts of holdform.testing."""
