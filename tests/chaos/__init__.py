"""Faults on the Compose stack, and the soak of a local one. See docs/evidence.md."""
