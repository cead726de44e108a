"""Starts Roomwire for the tests, as local processes or under Compose, behind one interface."""
