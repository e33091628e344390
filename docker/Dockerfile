# JupyterLab with the notebooks, set up and warmed. Build from the repository's root:
#
#   docker build -f docker/Dockerfile --target cpu -t grwnn:cpu .
#   docker build -f docker/Dockerfile --target cuda -t grwnn:cuda .

# Another base must have Go 1.21 or later, a C compiler and Debian's apt.
ARG BASE=golang:1.27.3-bookworm
FROM $BASE AS cpu

# Debian keeps only the newest build of each package, so the image's release is the pin.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends python3 python3-pip python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 student

USER 1000
ENV HOME=/home/student GOPATH=/home/student/go GOFLAGS=-buildvcs=false GOTOOLCHAIN=go1.27.3
ENV PATH=$GOPATH/bin:$PATH
WORKDIR /home/student/grwnn
COPY --chown=1000 go.mod go.sum ./
RUN go mod download
COPY --chown=1000 . .
RUN sh docker/setup.sh

# The volume keeps the notebooks, which the first start puts there, the records and the downloads.
VOLUME /home/student/work
EXPOSE 8888
# Inside the container Jupyter must listen on every address. Publish the port on loopback only.
CMD ["grwnn", "lab", "--no-browser", "--dir", "/home/student/work/notebooks", "--", "--ServerApp.ip=0.0.0.0"]

FROM cpu AS cuda

# JAX's PJRT plugin with NVIDIA's libraries, in the Python that grwnn searches. The host needs
# driver 525 or later and NVIDIA's container toolkit.
RUN python3 -m venv /home/student/cuda \
    && /home/student/cuda/bin/pip install --no-cache-dir "jax-cuda12-plugin[with-cuda]==0.10.2"
ENV PATH=/home/student/cuda/bin:$PATH NVIDIA_DRIVER_CAPABILITIES=compute,utility
