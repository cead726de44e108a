# Redis and the six services. See docs/deploy.md.

x-container: &container
  # The images are built here. Without this, Compose first looks for their names in a registry.
  pull_policy: never
  init: true
  restart: unless-stopped
  # Longer than a service takes to hand over its work.
  stop_grace_period: 15s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # libwebsockets sizes its tables from this limit, which some engines set to a billion.
  ulimits:
    nofile: {soft: 16384, hard: 16384}
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "3"}

x-service: &service
  <<: *container
  # Services start in any order. This makes them stop before Redis, so that rooms can be saved.
  depends_on: [redis]
  volumes:
    - &secrets secrets:/secrets:ro
  # A name with no value is passed on only if it is set.
  environment: &environment
    ROOMWIRE_REDIS: redis:6379
    ROOMWIRE_REDIS_PASSWORD_FILE: /secrets/redis-password
    ROOMWIRE_SECRET_FILE: /secrets/secret
    ROOMWIRE_LOG_LEVEL:
    ROOMWIRE_MAX_LOAD_PERCENT:
    ROOMWIRE_SUMMARY_MS:
    ROOMWIRE_TEST_CLOCK:

x-build: &build
  context: .
  dockerfile: deploy/Dockerfile
  args:
    BASE: ${ROOMWIRE_BASE:-debian:bookworm-slim}

# Each check starts a process in the container, which costs more than an idle service does.
x-health: &health
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 30s

x-monitoring: &monitoring
  profiles: [grafana]
  restart: unless-stopped
  # Apart from Redis and the bus.
  networks: [monitoring]
  security_opt: ["no-new-privileges:true"]

services:
  redis:
    <<: *container
    image: roomwire-redis
    build: {<<: *build, target: redis}
    # Without -e, redis-cli succeeds while Redis is still loading.
    healthcheck: {<<: *health, test: [CMD, redis-cli, -e, ping]}
    # This container generates the secrets on first start.
    environment:
      ROOMWIRE_SECRET_FILE: /secrets/secret
    volumes:
      - redis:/data
      - secrets:/secrets

  room:
    <<: *service
    image: roomwire-room
    build: {<<: *build, target: room}
    healthcheck: {<<: *health, test: [CMD, roomwire-room, --check-health]}
    environment:
      <<: *environment
      ROOMWIRE_WEBHOOK_SECRET:
    # So that a webhook can reach a receiver on the host, as it can under Docker Desktop.
    extra_hosts: ["host.docker.internal:host-gateway"]

  timer:
    <<: *service
    image: roomwire-timer
    build: {<<: *build, target: timer}
    healthcheck: {<<: *health, test: [CMD, roomwire-timer, --check-health]}

  spawn-pool:
    <<: *service
    image: roomwire-spawn-pool
    build: {<<: *build, target: spawn-pool}
    healthcheck: {<<: *health, test: [CMD, roomwire-spawn-pool, --check-health]}

  terrain-gen:
    <<: *service
    image: roomwire-terrain-gen
    build: {<<: *build, target: terrain-gen}
    healthcheck: {<<: *health, test: [CMD, roomwire-terrain-gen, --check-health]}

  event-router:
    <<: *service
    image: roomwire-event-router
    build: {<<: *build, target: event-router}
    healthcheck: {<<: *health, test: [CMD, roomwire-event-router, --check-health]}

  gateway:
    <<: *service
    image: roomwire-gateway
    build: {<<: *build, target: gateway}
    healthcheck: {<<: *health, test: [CMD, roomwire-gateway, --check-health]}
    environment:
      <<: *environment
      ROOMWIRE_ADMIN_TOKEN:
      ROOMWIRE_ANNOUNCE: http://127.0.0.1:${ROOMWIRE_PORT:-8080}/
      # What the limit on open files leaves room for.
      ROOMWIRE_MAX_CONNECTIONS: 16000
      # These two suit a stack on your own machine, where every client has the engine's address.
      # See docs/security.md before going live.
      ROOMWIRE_ALLOW_GUESTS: ${ROOMWIRE_ALLOW_GUESTS:-true}
      ROOMWIRE_MAX_CONNECTIONS_PER_ADDRESS: ${ROOMWIRE_MAX_CONNECTIONS_PER_ADDRESS:-16000}
    ports:
      - "127.0.0.1:${ROOMWIRE_PORT:-8080}:8080"
    volumes:
      - *secrets
      - type: bind
        source: ${ROOMWIRE_GAMES:-./examples}
        target: /games
        read_only: true

  # Only with `--profile grafana`, which pulls their images. See docs/grafana.md.
  grafana:
    <<: *monitoring
    image: grafana/grafana:11.6.1
    environment:
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/roomwire.json
    ports:
      - "127.0.0.1:${GRAFANA_PORT:-3000}:3000"
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - grafana:/var/lib/grafana

  loki:
    <<: *monitoring
    image: grafana/loki:3.4.2
    command: [-config.file=/etc/loki/roomwire.yaml]
    volumes:
      - ./deploy/grafana/loki.yaml:/etc/loki/roomwire.yaml:ro
      - loki:/loki

  alloy:
    <<: *monitoring
    image: grafana/alloy:v1.8.3
    environment:
      PROJECT: ${COMPOSE_PROJECT_NAME:-}
    volumes:
      - ./deploy/grafana/config.alloy:/etc/alloy/config.alloy:ro
      - /var/run/docker.sock:/var/run/docker.sock:ro
      - alloy:/var/lib/alloy/data

networks:
  monitoring:

volumes:
  grafana:
  loki:
  alloy:
  redis:
  secrets:
