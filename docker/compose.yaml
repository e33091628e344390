# docker compose -f docker/compose.yaml up cpu     (or cuda)
# Then open the address with 127.0.0.1 and a token that the log shows.
name: grwnn

services:
  cpu: &lab
    build: { context: .., dockerfile: docker/Dockerfile, target: cpu }
    image: grwnn:cpu
    init: true
    ports: ["127.0.0.1:8888:8888"]
    volumes: ["work:/home/student/work"]

  cuda:
    <<: *lab
    build: { context: .., dockerfile: docker/Dockerfile, target: cuda }
    image: grwnn:cuda
    profiles: [cuda]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

volumes:
  work:
