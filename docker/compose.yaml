# TARN_TOKEN=... docker compose -f docker/compose.yaml up --build
name: tarn

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

services:
  tarn:
    <<: *confined
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      # Left to themselves, the replicas would each make a different one.
      TARN_TOKEN: ${TARN_TOKEN:?Set TARN_TOKEN to a long random secret}
      TARN_LISTEN: 0.0.0.0:${PROXY_REPLICA_PORT:-8080}
    tmpfs: ["/tmp:size=64m,mode=1777"]
    stop_grace_period: 330s
    deploy:
      replicas: 2
      resources:
        limits:
          memory: 4g

  proxy:
    <<: *confined
    image: haproxy:lts
    depends_on:
      tarn:
        condition: service_healthy
    environment: [PROXY_LISTEN, PROXY_DNS, PROXY_REPLICA_PORT]
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    ports: ["${PROXY_PUBLISH:-127.0.0.1:8080}${PROXY_LISTEN:-:8080}"]
    stop_grace_period: 330s
