# docker compose -f docker/compose.yaml -f docker/compose.cuda.yaml up --build
services:
  slosh:
    build:
      # The CUDA runtime is linked in and the host lends its driver, so only the build needs CUDA.
      args:
        BUILD_BASE: nvidia/cuda:13.0.0-devel-ubuntu24.04
        BASE: ubuntu:24.04
    image: slosh:cuda
    environment:
      SLOSH_BACKEND: cuda
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
