# Policies add up. The first selects every pod, so whatever none of them allows is refused.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: dns-only
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{protocol: UDP, port: 53}, {protocol: TCP, port: 53}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: services
spec:
  podSelector: &services
    matchExpressions:
      - key: app
        operator: In
        values: [gateway, room, timer, spawn-pool, event-router, terrain-gen]
  policyTypes: [Ingress, Egress]
  # On any port, since the system picks the bus's.
  ingress:
    - from: [{podSelector: *services}]
  egress:
    - to: [{podSelector: *services}]
    - to: [{podSelector: {matchLabels: {app: redis}}}]
      ports: [{port: 6379}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: redis
spec:
  podSelector:
    matchLabels: {app: redis}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - key: app
                operator: In
                values: [gateway, room, timer, spawn-pool, event-router, terrain-gen]
      ports: [{port: 6379}]
---
# From the namespaces of the ingress controller and of Prometheus, once they have this label.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gateway
spec:
  podSelector:
    matchLabels: {app: gateway}
  policyTypes: [Ingress]
  ingress:
    - from: [{namespaceSelector: {matchLabels: {roomwire-gateway: allowed}}}]
      ports: [{port: 8080}]
---
# To public addresses. Add a rule for a receiver inside the cluster or on a private network.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: webhooks
spec:
  podSelector:
    matchLabels: {app: room}
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
      ports: [{port: 443}]
