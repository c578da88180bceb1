FROM node:22-bookworm-slim AS node

FROM rust:1.95-bookworm AS build
# The build scripts run npm for the site and the font.
COPY --from=node /usr/local /opt/node
ENV PATH=/opt/node/bin:$PATH
WORKDIR /source
COPY . .
RUN cargo build --locked --release --package larkpilot

FROM debian:bookworm-slim
# Debian keeps only the latest version of each package, so none is pinned.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 larkpilot \
    && install -d -o larkpilot -m 700 /data
COPY --from=build /source/target/release/larkpilot /usr/local/bin/
USER 10001
WORKDIR /data
VOLUME /data
STOPSIGNAL SIGINT
HEALTHCHECK --start-period=30s CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:8787/health"]
ENTRYPOINT ["larkpilot"]
CMD ["serve"]
