# `docker compose up` runs a dedicated server on port 1883. See docs/docker.md.
name: battlerange

x-game: &game
  build: .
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
    ports: ["${BRG_PORT:-1883}:1883"]
    volumes:
      - ./server/mosquitto:/battlerange:ro
      - secrets:/secrets
    healthcheck:
      test: [CMD, mosquitto_pub, -i, health, -t, battlerange/who, -n]
      interval: 5s

  server:
    <<: *game
    depends_on:
      mosquitto: { condition: service_healthy }
    stop_grace_period: 30s
    environment:
      BRG_BROKER: mqtt://server@mosquitto:1883
      BRG_BROKER_PASSWORD_FILE: /secrets/server.password
      BRG_BIND: 127.0.0.1 # discovery cannot cross Docker's bridge; the beacon does it instead
      BRG_ADVERTISE: ${BRG_ADVERTISE:-localhost:${BRG_PORT:-1883}}
      # These are passed on only if they are set.
      BRG_NAME:
      BRG_PASSWORD:
      BRG_MAP:
      BRG_RULES:
      BRG_AERO_LIMIT:
      BRG_SEATS:
      BRG_TEAMS:
      BRG_CLOCK:
    volumes:
      - data:/data
      - secrets:/secrets:ro

  # `--profile bots`: bots that take a seat, play, and come back for the next match.
  bots:
    <<: *game
    profiles: [bots]
    command: [auto, mosquitto, --bot, "${BRG_BOT:-normal}", --count, "${BRG_BOT_COUNT:-1}"]
    depends_on:
      server: { condition: service_healthy }
    environment:
      BRG_HOME: /tmp/bots
      BRG_PASSWORD:
    healthcheck: { disable: true }

  # `--profile lan`, on Linux: puts the server in players' menus.
  beacon:
    <<: *game
    profiles: [lan]
    command: [beacon, "127.0.0.1:${BRG_PORT:-1883}"]
    network_mode: host
    depends_on:
      server: { condition: service_healthy }
    healthcheck: { disable: true }

volumes:
  data:
  secrets:
