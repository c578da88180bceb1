# docker compose run --rm larkpilot setup    writes .env into the volume
# docker compose up --detach
# The bot opens its own connection to Feishu, so no port is published.
services:
  larkpilot:
    build: .
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    tmpfs: [/tmp]
    volumes: ["data:/data"]

volumes:
  data:
