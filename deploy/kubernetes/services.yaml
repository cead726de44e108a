# The services behind the gateway. They find each other through Redis, so they need no Service.
#
# None has a liveness probe. `--check-health` fails while Redis is away, and a restart then would
# lose what rooms have not saved. A process whose loop is stuck aborts by itself.
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: room
spec:
  replicas: 2
  selector:
    matchLabels: {app: room}
  template:
    metadata:
      labels: {app: room}
    spec:
      containers:
        - name: service
          image: roomwire-room
          readinessProbe:
            exec: {command: [roomwire-room, --check-health]}
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: timer
spec:
  replicas: 2
  selector:
    matchLabels: {app: timer}
  template:
    metadata:
      labels: {app: timer}
    spec:
      containers:
        - name: service
          image: roomwire-timer
          readinessProbe:
            exec: {command: [roomwire-timer, --check-health]}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 64Mi}
            limits: {memory: 512Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: spawn-pool
spec:
  replicas: 2
  selector:
    matchLabels: {app: spawn-pool}
  template:
    metadata:
      labels: {app: spawn-pool}
    spec:
      containers:
        - name: service
          image: roomwire-spawn-pool
          readinessProbe:
            exec: {command: [roomwire-spawn-pool, --check-health]}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 512Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: event-router
spec:
  replicas: 2
  selector:
    matchLabels: {app: event-router}
  template:
    metadata:
      labels: {app: event-router}
    spec:
      containers:
        - name: service
          image: roomwire-event-router
          readinessProbe:
            exec: {command: [roomwire-event-router, --check-health]}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 128Mi}
            limits: {memory: 1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: terrain-gen
spec:
  # autoscaling.yaml sets the replicas.
  selector:
    matchLabels: {app: terrain-gen}
  template:
    metadata:
      labels: {app: terrain-gen}
    spec:
      containers:
        - name: service
          image: roomwire-terrain-gen
          readinessProbe:
            exec: {command: [roomwire-terrain-gen, --check-health]}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 500m, memory: 128Mi}
            limits: {memory: 512Mi}
