apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: terrain-gen
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: terrain-gen}
  minReplicas: 2
  maxReplicas: 16
  metrics:
    # A worker has one thread, and a backlog keeps it at a whole core.
    - type: Resource
      resource:
        name: cpu
        target: {type: AverageValue, averageValue: 500m}
