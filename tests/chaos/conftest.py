def pytest_addoption(parser):
    # The defaults give a kill, a pause, two cuts and a restart of Redis, in two short rounds.
    parser.addoption("--faults", type=int, default=5, help="how many to inject")
    parser.addoption("--seed", type=int, default=2907, help="decides the faults and their order")
