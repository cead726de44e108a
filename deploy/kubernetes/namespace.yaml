apiVersion: v1
kind: Namespace
metadata:
  name: roomwire
  labels:
    pod-security.kubernetes.io/enforce: restricted
