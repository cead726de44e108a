# Runs cut.sh inside the network namespace of a container, so that a run needs no root and leaves
# this machine's own firewall alone.
ARG BASE=debian:bookworm-slim
FROM ${BASE}
RUN apt-get -qq update && apt-get -qq install --no-install-recommends iptables >/dev/null \
    && rm -rf /var/lib/apt/lists/*
COPY cut.sh /usr/local/bin/cut-off
ENTRYPOINT ["sh", "/usr/local/bin/cut-off"]
