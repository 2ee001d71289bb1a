apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, autoscaler.yaml]
images:
  # Set newName and newTag to the image that you pushed.
  - name: tarn
    newName: tarn
    newTag: local
