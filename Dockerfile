# Any image with Python 3.11 or newer and its venv module will do.
ARG BASE=python:3.13-slim

FROM ${BASE} AS build
COPY . /source
RUN python3 -m venv /opt/brg \
    && /opt/brg/bin/pip install --no-cache-dir -c /source/constraints.txt /source \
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
