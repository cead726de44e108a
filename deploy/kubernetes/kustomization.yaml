# Redis and the six services. See docs/cluster.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: roomwire

resources:
  - namespace.yaml
  - redis.yaml
  - gateway.yaml
  - services.yaml
  - autoscaling.yaml
  - disruption.yaml
  - network.yaml

patches:
  - path: every-service.yaml
    target: {kind: Deployment}

# A change here replaces the pods.
configMapGenerator:
  - name: settings
    literals:
      - ROOMWIRE_REDIS=redis:6379
      - ROOMWIRE_SECRET_FILE=/run/secrets/roomwire/secret
      - ROOMWIRE_REDIS_PASSWORD_FILE=/run/secrets/roomwire/redis-password

# Where you pushed what `docker compose build` made.
images:
  - {name: roomwire-redis, newName: registry.example.com/roomwire-redis, newTag: "1"}
  - {name: roomwire-room, newName: registry.example.com/roomwire-room, newTag: "1"}
  - {name: roomwire-timer, newName: registry.example.com/roomwire-timer, newTag: "1"}
  - {name: roomwire-spawn-pool, newName: registry.example.com/roomwire-spawn-pool, newTag: "1"}
  - {name: roomwire-terrain-gen, newName: registry.example.com/roomwire-terrain-gen, newTag: "1"}
  - {name: roomwire-event-router, newName: registry.example.com/roomwire-event-router, newTag: "1"}
  - {name: roomwire-gateway, newName: registry.example.com/roomwire-gateway, newTag: "1"}
