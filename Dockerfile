# Any image with Python 3.11 or newer and its venv module will do.
ARG BASE=python:3.13-slim

FROM ${BASE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
# The libraries come before the game, so that a change to the game does not fetch them again.
COPY pyproject.toml constraints.txt /source/
RUN python3 -m venv /opt/brg \
    && python3 -c "import tomllib; p = tomllib.load(open('/source/pyproject.toml', 'rb'))['project']; \
print(*p['dependencies'], *p['optional-dependencies']['ssh'], sep='\n')" > /libraries.txt \
    && /opt/brg/bin/pip install -c /source/constraints.txt -r /libraries.txt
# 1 compiles the engine and the bots, which takes minutes.
ARG COMPILED=0
RUN [ "$COMPILED" = 0 ] || command -v gcc \
    || (apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev)
COPY . /source
RUN HATCH_BUILD_HOOKS_ENABLE=$COMPILED /opt/brg/bin/pip install --no-deps /source \
    && /opt/brg/bin/pip uninstall --yes pip

FROM ${BASE}
# Debian packages that a competition's entries need, such as nodejs.
ARG PACKAGES=""
RUN [ -z "$PACKAGES" ] || (apt-get update \
    && apt-get install --yes --no-install-recommends $PACKAGES && rm -rf /var/lib/apt/lists/*)
RUN useradd --uid 10001 --no-create-home brg && install -d -o brg -g brg /data
COPY --from=build /opt/brg /opt/brg
COPY --chown=brg server/service.py /opt/brg/
ENV PATH=/opt/brg/bin:$PATH BRG_HOME=/data BRG_CONTAINED=true
USER 10001
VOLUME /data
EXPOSE 1883
HEALTHCHECK --interval=15s --timeout=10s --start-period=20s \
    CMD brg status --data "${BRG_DATA:-$BRG_HOME/server}"
ENTRYPOINT ["brg"]
CMD ["serve"]
