# Several gateways behind HAProxy, which takes over the published port:
#
#     docker compose -f docker-compose.yml -f deploy/compose.gateways.yml up --scale gateway=3

networks:
  # Older Compose cannot remove the gateway's port in an override. But an engine publishes no port
  # of a container whose only network is internal, so the gateways do not collide on it.
  default:
    internal: true
  edge:

services:
  proxy:
    image: roomwire-proxy
    build:
      context: .
      dockerfile: deploy/Dockerfile
      target: proxy
      args:
        BASE: ${ROOMWIRE_BASE:-debian:bookworm-slim}
    depends_on: [gateway]
    networks: [default, edge]
    ports:
      - "127.0.0.1:${ROOMWIRE_PORT:-8080}:8080"
    # Passes while the proxy reaches a gateway. The image has no HTTP client.
    healthcheck:
      test:
        - CMD
        - bash
        - -c
        - >-
          exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /healthz HTTP/1.0\r\n\r\n' >&3
          && read -r _ status _ <&3 && [ "$$status" = 200 ]
      interval: 10s
      timeout: 5s
      retries: 3
      start_period: 30s
    pull_policy: never
    init: true
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits:
      nofile: {soft: 16384, hard: 16384}
    logging:
      driver: json-file
      options: {max-size: 10m, max-file: "3"}
