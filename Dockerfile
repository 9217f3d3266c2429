# Any image with Python 3.11 or newer and its venv module will do.
ARG BASE=python:3.13-slim

FROM ${BASE} AS build
# 0 builds in seconds and needs no compiler, but plays at half the speed.
ARG COMPILED=1
RUN [ "$COMPILED" = 0 ] || command -v gcc \
    || (apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev)
COPY . /source
RUN python3 -m venv /opt/brg \
    && HATCH_BUILD_HOOKS_ENABLE=$COMPILED \
       /opt/brg/bin/pip install --no-cache-dir -c /source/constraints.txt /source \
    && /opt/brg/bin/pip uninstall --yes pip

FROM ${BASE}
RUN useradd --uid 10001 --no-create-home brg && install -d -o brg -g brg /data
COPY --from=build /opt/brg /opt/brg
ENV PATH=/opt/brg/bin:$PATH BRG_HOME=/data
USER 10001
VOLUME /data
EXPOSE 1883
HEALTHCHECK --interval=30s --timeout=10s --start-period=20s CMD ["brg", "status"]
ENTRYPOINT ["brg"]
CMD ["serve"]
