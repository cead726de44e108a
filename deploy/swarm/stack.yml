# Redis and the six services on Docker Swarm. See docs/cluster.md.
version: "3.8"

x-container: &container
  init: true
  # Longer than a service takes to hand over its work.
  stop_grace_period: 15s
  read_only: true
  cap_drop: [ALL]
  # libwebsockets sizes its tables from this limit, which some engines set to a billion.
  ulimits:
    nofile: {soft: 16384, hard: 16384}
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "3"}

x-service: &service
  <<: *container
  environment: &environment
    ROOMWIRE_REDIS: redis:6379
    ROOMWIRE_SECRET_FILE: /run/secrets/secret
    ROOMWIRE_REDIS_PASSWORD_FILE: /run/secrets/redis-password
  secrets: [secret, redis-password]
  volumes:
    - {type: tmpfs, target: /tmp}
  # Swarm replaces a task that turns unhealthy, and the health file goes stale while Redis is away.
  # So this asks only whether the service has ever held a lease, which is what an update waits for.
  healthcheck:
    test: [CMD-SHELL, "test -e /tmp/started || ln /tmp/health /tmp/started"]
    interval: 3s
    start_period: 5m
  deploy:
    replicas: 2
    # No virtual address, which would need IPVS and would hide a peer's own.
    endpoint_mode: dnsrr
    update_config: {order: start-first, parallelism: 1, failure_action: rollback}
    rollback_config: {order: start-first, parallelism: 1}
    restart_policy: {delay: 1s}

services:
  redis:
    <<: *container
    image: ${REGISTRY:-}roomwire-redis:${TAG:-latest}
    environment:
      ROOMWIRE_REDIS_PASSWORD_FILE: /run/secrets/redis-password
    secrets: [redis-password]
    volumes:
      - redis:/data
      - {type: tmpfs, target: /tmp}
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 3s
      retries: 10
      start_period: 5m
    deploy:
      endpoint_mode: dnsrr
      # A volume stays on its node, so Redis must too. Give this label to one node.
      placement:
        constraints: [node.labels.roomwire-redis == true]

  room:
    <<: *service
    image: ${REGISTRY:-}roomwire-room:${TAG:-latest}

  timer:
    <<: *service
    image: ${REGISTRY:-}roomwire-timer:${TAG:-latest}

  spawn-pool:
    <<: *service
    image: ${REGISTRY:-}roomwire-spawn-pool:${TAG:-latest}

  terrain-gen:
    <<: *service
    image: ${REGISTRY:-}roomwire-terrain-gen:${TAG:-latest}

  event-router:
    <<: *service
    image: ${REGISTRY:-}roomwire-event-router:${TAG:-latest}

  gateway:
    <<: *service
    image: ${REGISTRY:-}roomwire-gateway:${TAG:-latest}
    # With no folder of games: `roomwire deploy` publishes them.
    command: [roomwire-gateway, --listen, 0.0.0.0]
    environment:
      <<: *environment
      ROOMWIRE_MAX_CONNECTIONS: 16000
      ROOMWIRE_ALLOW_GUESTS: ${ROOMWIRE_ALLOW_GUESTS:-false}
      ROOMWIRE_JWT_KEY_FILE: /run/secrets/jwt-key
      ROOMWIRE_JWT_AUDIENCE: ${ROOMWIRE_JWT_AUDIENCE:-roomwire}
      ROOMWIRE_TRUSTED_PROXY: ${ROOMWIRE_TRUSTED_PROXY:-}
    secrets: [secret, redis-password, jwt-key]

networks:
  # No port is published. A TLS proxy joins this network, and so does the `roomwire` command.
  default:
    attachable: true

secrets:
  secret:
    file: ${SECRETS:?name the folder that holds the three secret files}/secret
  redis-password:
    file: ${SECRETS}/redis-password
  jwt-key:
    file: ${SECRETS}/jwt-key

volumes:
  redis:
