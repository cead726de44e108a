apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  replicas: 2
  selector:
    matchLabels: {app: gateway}
  template:
    metadata:
      labels: {app: gateway}
    spec:
      containers:
        - name: service
          image: roomwire-gateway
          # With no folder of games: `roomwire deploy` publishes them. The limit on open files
          # sizes libwebsockets' tables, and a pod cannot set it in any other way.
          command: [sh, -c, ulimit -n 16384 && exec roomwire-gateway --listen 0.0.0.0]
          env:
            - {name: ROOMWIRE_MAX_CONNECTIONS, value: "16000"}
            - {name: ROOMWIRE_ALLOW_GUESTS, value: "false"}
            - {name: ROOMWIRE_JWT_KEY_FILE, value: /run/secrets/players/jwt-key}
            - {name: ROOMWIRE_JWT_AUDIENCE, value: roomwire}
            # Your ingress controller's addresses. Otherwise all players count as one address.
            - {name: ROOMWIRE_TRUSTED_PROXY, value: 10.0.0.0/8}
          ports:
            - {name: http, containerPort: 8080}
          # Not /readyz, which speaks for the whole stack: one missing service would take every
          # gateway out at once, and the Ops page with them.
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          # Time for the Service to forget this pod, so that its players resume on another.
          lifecycle:
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
          volumeMounts:
            - {name: players, mountPath: /run/secrets/players, readOnly: true}
      volumes:
        - name: players
          secret: {secretName: players, defaultMode: 0440}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: {app: gateway}
  ports:
    - {name: http, port: 8080, targetPort: http}
