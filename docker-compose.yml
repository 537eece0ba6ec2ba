# Copy .env.example to .env and fill it in, then: docker compose up --detach --build --wait
# It needs Docker Compose 2.24 or later.
name: askwhy

x-askwhy: &askwhy
  build: .
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    database: {condition: service_healthy}

x-wiring: &wiring
  ASKWHY_DATABASE_URL: postgresql://askwhy@database:5432/askwhy
  # Apart from the URL, in which some characters would have to be escaped.
  PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
  ASKWHY_RASA_URL: http://rasa:5005
  ASKWHY_ACTIONS_URL: http://actions:5055
  ASKWHY_RASA_SECRET: ${ASKWHY_RASA_SECRET:?Set it in .env}

services:
  gateway:
    <<: *askwhy
    command: [askwhy, serve]
    env_file:
      - {path: .env, required: false}
    environment:
      <<: *wiring
      ASKWHY_HOME: /var/lib/askwhy
      ASKWHY_HOST: 0.0.0.0
      ASKWHY_PORT: "8000"
    ports: ["${ASKWHY_HOST:-127.0.0.1}:${ASKWHY_PORT:-8000}:8000"]
    volumes: ["home:/var/lib/askwhy"]
    networks:
      outside:
      # The actions listen on the address of this name, which is on the inner network only.
      inside: {aliases: [actions]}
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, python, -c, "import os, urllib.request as web; web.urlopen('http://127.0.0.1:' + os.environ['ASKWHY_PORT'] + '/healthz')"]
      interval: 10s
      timeout: 15s
      start_period: 5m

  rasa:
    <<: *askwhy
    command: [askwhy, rasa]
    environment:
      <<: *wiring
      ASKWHY_HOME: /tmp/askwhy
    networks: [inside]
    healthcheck:
      test: [CMD, python, -c, "import os, urllib.request as web; web.urlopen(os.environ['ASKWHY_RASA_URL'] + '/livez')"]
      interval: 10s
      timeout: 15s
      start_period: 5m

  database:
    image: postgres:15-bookworm
    user: postgres
    restart: unless-stopped
    environment:
      POSTGRES_USER: askwhy
      POSTGRES_DB: askwhy
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    # The detail of an error may quote a row.
    command: [postgres, -c, log_error_verbosity=terse]
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [inside]
    healthcheck:
      # Over TCP, since a first start runs a temporary server on the socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=askwhy]
      interval: 5s
      timeout: 5s
      start_period: 1m

networks:
  outside:
  inside: {internal: true}

volumes:
  home:
  database:
