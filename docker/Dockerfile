# From the root of the repository: docker build -f docker/Dockerfile -t tarn .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY tools/packages.sh tools/packages.txt tools/
RUN tools/packages.sh install build deb
COPY . .
ARG CFLAGS=-O3
RUN make deb CFLAGS="${CFLAGS}" DEB=/tarn.deb

# The package names the libraries that the program needs, so no second list can go stale.
FROM ${BASE}
COPY --from=build /tarn.deb /tmp/
RUN apt-get -qq update && \
    DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends /tmp/tarn.deb && \
    apt-get clean && rm -rf /tmp/tarn.deb /var/lib/apt/lists/* && \
    useradd --uid 10001 --user-group --no-create-home --home-dir /tmp --shell /usr/sbin/nologin tarn

# Not every version of NVIDIA's runtime brings this file. Without the driver, EGL passes over it.
COPY docker/10_nvidia.json /usr/share/glvnd/egl_vendor.d/

# Mesa keys its shader cache by the processor, so it cannot be filled before the container runs.
ENV TARN_LISTEN=0.0.0.0:8080 \
    XDG_CACHE_HOME=/tmp \
    MESA_SHADER_CACHE_MAX_SIZE=48M \
    NVIDIA_DRIVER_CAPABILITIES=graphics,utility
USER 10001:10001
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s CMD ["tarn", "health"]
ENTRYPOINT ["tarn"]
CMD ["serve"]
