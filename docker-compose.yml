# `docker compose up` runs a dedicated server on port 1883. See docs/hosting/docker.md.
name: battlerange

x-game: &game
  build:
    context: .
    args:
      COMPILED: ${BRG_COMPILED:-0}
  # service.py keeps a bad setting, or a drain, from setting off a restart.
  entrypoint: [python3, /opt/brg/service.py]
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  mosquitto:
    image: eclipse-mosquitto:2.0
    entrypoint: [sh, /battlerange/start.sh]
    restart: unless-stopped
    # Every port has one number inside and out, so the log names the one that players use.
    ports: ["${BRG_BIND:+${BRG_BIND}:}${BRG_PORT:-1883}:${BRG_PORT:-1883}"]
    environment:
      LISTENER: ${BRG_PORT:-1883}
    volumes:
      - ./server/mosquitto:/battlerange:ro
      - secrets:/secrets
    healthcheck:
      test: [CMD, mosquitto_pub, -p, "${BRG_PORT:-1883}", -i, health, -t, battlerange/who, -n]
      interval: 5s

  server:
    <<: *game
    command: [serve]
    depends_on:
      mosquitto: { condition: service_healthy }
    stop_grace_period: 30s
    # Compose cannot leave a port out, so one that is off gets a spare number on loopback.
    ports:
      - "${BRG_SSH:+${BRG_BIND:-0.0.0.0}:}${BRG_SSH:-127.0.0.1:}:${BRG_SSH:-2222}"
      - "127.0.0.1:${BRG_METRICS:-}:${BRG_METRICS:-9100}"
    env_file:
      - { path: .env, required: false }
    environment:
      BRG_CONFIG: /config/server.toml
      BRG_LIBRARY: /config
      BRG_DATA: /data/server
      BRG_BROKER: mqtt://server@mosquitto:${BRG_PORT:-1883}
      BRG_BROKER_PASSWORD_FILE: /secrets/server.password
      BRG_BIND: 0.0.0.0
      BRG_METRICS_BIND: 0.0.0.0
      # Any setting may be in .env. These may also come from the shell.
      BRG_SSH:
      BRG_METRICS:
      BRG_ADVERTISE:
      BRG_NAME:
      BRG_PASSWORD:
      BRG_MAP:
      BRG_RULES:
      BRG_AERO_LIMIT:
      BRG_SEATS:
      BRG_TEAMS:
      BRG_CLOCK:
    working_dir: /config
    volumes:
      - ${BRG_FOLDER:-./server/config}:/config:ro
      - data:/data
      - secrets:/secrets:ro

  # `--profile bots`: bots that take a seat, play, and come back for the next match.
  bots:
    <<: *game
    profiles: [bots]
    # They trust whichever server this project runs, which is new if its volume was removed.
    entrypoint:
      [sh, -c, 'rm -f /data/known_servers.json && exec python3 /opt/brg/service.py "$$@"', sh]
    command:
      - auto
      - mosquitto:${BRG_PORT:-1883}
      - --bot=${BRG_BOT:-normal}
      - --count=${BRG_BOT_COUNT:-1}
    depends_on:
      server: { condition: service_healthy }
    environment:
      BRG_PASSWORD:
    volumes:
      - bots:/data # their key, without which each match would add new bots to the standings
    healthcheck: { disable: true }

  # `--profile lan`, on Linux: puts the server in players' menus.
  beacon:
    <<: *game
    profiles: [lan]
    command: [beacon, "${BRG_BIND:-127.0.0.1}:${BRG_PORT:-1883}", "--bind=${BRG_BIND:-0.0.0.0}"]
    network_mode: host
    depends_on:
      server: { condition: service_healthy }
    healthcheck: { disable: true }

volumes:
  bots:
  data:
  secrets:
