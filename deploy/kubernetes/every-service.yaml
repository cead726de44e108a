# Merged into each of the six Deployments.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  # The new pod has its lease, and the others know of it, before an old one hands over its work.
  minReadySeconds: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    spec:
      # A service drains for at most 8 s after SIGTERM, and the gateway waits 5 s before that.
      terminationGracePeriodSeconds: 20
      automountServiceAccountToken: false
      enableServiceLinks: false
      # So that the service is not process 1, to which signals mean less.
      shareProcessNamespace: true
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchExpressions: [{key: app, operator: Exists}]
          matchLabelKeys: [pod-template-hash]
      containers:
        - name: service
          envFrom:
            - configMapRef: {name: settings}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: secrets, mountPath: /run/secrets/roomwire, readOnly: true}
      volumes:
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 16Mi}
        - name: secrets
          secret: {secretName: roomwire, defaultMode: 0440}
