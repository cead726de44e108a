apiVersion: 1
providers:
  - name: roomwire
    type: file
    options: {path: /etc/grafana/provisioning/dashboards}
