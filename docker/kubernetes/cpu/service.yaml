apiVersion: v1
kind: Service
metadata:
  name: tarn
spec:
  selector: {app.kubernetes.io/name: tarn}
  ports:
    - {name: http, port: 8080, targetPort: http}
