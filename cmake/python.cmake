# The Python client is installed as source, for pip or PYTHONPATH, so the build needs no Python.
install(DIRECTORY clients/python/ DESTINATION share/roomwire/python PATTERN __pycache__ EXCLUDE)
