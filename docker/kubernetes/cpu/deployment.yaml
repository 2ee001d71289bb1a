apiVersion: apps/v1
kind: Deployment
metadata:
  name: tarn
spec:
  # The autoscaler owns the number of replicas.
  selector:
    matchLabels: {app.kubernetes.io/name: tarn}
  template:
    metadata:
      labels: {app.kubernetes.io/name: tarn}
    spec:
      automountServiceAccountToken: false
      # Otherwise the Service adds variables of its own whose names begin with TARN_.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 330
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: tarn
          image: tarn
          ports:
            - {name: http, containerPort: 8080}
          env:
            - name: TARN_TOKEN
              valueFrom:
                secretKeyRef: {name: tarn, key: token}
            # These and the spare fit the memory limit beside the cache and the transfers.
            - {name: TARN_WORKERS, value: "2"}
            - {name: TARN_WORKER_MEMORY, value: "1792"}
          resources:
            requests: {cpu: "2", memory: 8Gi}
            limits: {cpu: "2", memory: 8Gi}
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            # Gives the Service time to forget this pod before it refuses requests.
            preStop:
              exec: {command: [sleep, "5"]}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: shader-cache, mountPath: /tmp}
      volumes:
        - name: shader-cache
          emptyDir: {medium: Memory, sizeLimit: 64Mi}
