apiVersion: apps/v1
kind: Deployment
metadata:
  name: tarn
spec:
  # A new pod may find no free GPU until an old one has gone.
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  template:
    spec:
      runtimeClassName: nvidia
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: tarn
          env:
            # Without the driver it exits, where auto would draw on the CPU.
            - {name: TARN_DEVICE, value: gpu}
            - {name: TARN_WORKERS, value: "4"}
            - {name: TARN_WORKER_MEMORY, value: "1792"}
          # Encoding stays on the CPU, and sets the pace.
          resources:
            requests: {cpu: "8", memory: 14Gi}
            limits: {cpu: "8", memory: 14Gi, nvidia.com/gpu: 1}
