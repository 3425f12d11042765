# The official PHP image with the extension enabled. The library comes with your application, through Composer.
#
#     docker build --build-arg PHP_IMAGE=php:8.4-fpm-bookworm --tag flow-native .
#
# The image must be one of those on Debian. `--build-arg FEATURES=none` leaves out the optional parts.
ARG PHP_IMAGE=php:8.4-cli-bookworm

FROM rust:1-slim-bookworm AS rust

FROM ${PHP_IMAGE} AS build
RUN apt-get update && apt-get install --yes --no-install-recommends libclang-dev
ENV RUSTUP_HOME=/usr/local/rustup CARGO_HOME=/usr/local/cargo
COPY --from=rust /usr/local/rustup /usr/local/rustup
COPY --from=rust /usr/local/cargo /usr/local/cargo
COPY . /flow-native
ARG FEATURES=all
RUN /flow-native/bin/flow-native install --features="${FEATURES}" --extension-dir=/built --no-enable

FROM ${PHP_IMAGE}
RUN --mount=from=build,source=/built,target=/built \
    cp /built/flow_php.so "$(php-config --extension-dir)" \
    && docker-php-ext-enable flow_php \
    && php --ri flow_php
