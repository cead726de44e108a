# One target for each service of docker-compose.yml. The six share every layer.
# A builder that cannot pull the base runs deploy/make-base.sh first.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS base
COPY tools/apt-install.sh tools/packages.txt /usr/local/share/roomwire/
RUN useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin roomwire
# A new volume takes its owner from the folder that it covers.
RUN install -d -o roomwire -g roomwire /secrets

FROM base AS build
RUN /usr/local/share/roomwire/apt-install.sh build
WORKDIR /src
COPY . .
# /out/packages names the packages of the libraries that the programs link, so that no second
# list has to be kept in step. The programs are stripped, so -g would only slow the build.
RUN cmake -S . -B /build -G Ninja -DCMAKE_C_FLAGS_RELWITHDEBINFO="-O2 -DNDEBUG" \
    && cmake --build /build \
    && install -D --strip -t /out/bin /build/bin/* \
    && cp -r /build/share/roomwire/web /out/web && chmod -R a+rX /out/web \
    && objdump -p /out/bin/* | awk '$1 == "NEEDED" { print "*/" $2 }' \
    | xargs dpkg-query -S | cut -d: -f1 | sort -u >/out/packages \
    && rm -r /build

FROM base AS services
COPY --from=build /out/packages /tmp/packages
RUN /usr/local/share/roomwire/apt-install.sh plugins trust \
    && xargs apt-get -qq install --no-install-recommends </tmp/packages >/dev/null \
    && rm -rf /tmp/packages /var/lib/apt/lists/*
COPY --from=build /out/bin /usr/local/bin
COPY --from=build /out/web /usr/local/share/roomwire/web
ENV ROOMWIRE_BIND=0.0.0.0 ROOMWIRE_HEALTH_FILE=/tmp/health
USER 10001:10001

# The classic builder makes every stage above its target, and Compose builds Redis first. With
# Redis here, the six builds that follow at once find the compiled programs in the cache.
FROM base AS redis
RUN /usr/local/share/roomwire/apt-install.sh redis && rm -rf /var/lib/apt/lists/* \
    && install -d -o roomwire -g roomwire /data
COPY deploy/redis.conf /etc/roomwire/
COPY deploy/redis-start.sh /usr/local/bin/roomwire-redis
COPY deploy/redis-password.sh /usr/local/bin/redis-password
COPY deploy/redis-cli.sh /usr/local/bin/redis-cli
RUN chmod a+rx /usr/local/bin/*
ENV ROOMWIRE_REDIS_PASSWORD_FILE=/secrets/redis-password
USER 10001:10001
CMD ["roomwire-redis"]

FROM services AS room
CMD ["roomwire-room"]

FROM services AS timer
CMD ["roomwire-timer"]

FROM services AS spawn-pool
CMD ["roomwire-spawn-pool"]

FROM services AS terrain-gen
CMD ["roomwire-terrain-gen"]

FROM services AS event-router
CMD ["roomwire-event-router"]

FROM services AS gateway
CMD ["roomwire-gateway", "--listen", "0.0.0.0", "--games", "/games"]

# For deploy/compose.gateways.yml.
FROM base AS proxy
RUN /usr/local/share/roomwire/apt-install.sh proxy && rm -rf /var/lib/apt/lists/*
COPY deploy/haproxy.cfg /etc/roomwire/
USER 10001:10001
CMD ["haproxy", "-db", "-f", "/etc/roomwire/haproxy.cfg"]
