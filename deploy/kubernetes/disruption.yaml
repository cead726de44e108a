# A node is drained of one pod of each service at a time. Redis has no budget: it is one pod, so a
# budget would hold up every drain for good, and rooms play on while it moves.
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: gateway}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: room
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: room}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: timer
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: timer}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: spawn-pool
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: spawn-pool}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: event-router
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: event-router}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: terrain-gen
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: terrain-gen}
