apiVersion: 1
datasources:
  - {name: Loki, uid: loki, type: loki, access: proxy, url: "http://loki:3100", isDefault: true}
