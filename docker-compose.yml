# One process on SQLite:        docker compose up -d
# Two processes on PostgreSQL:  docker compose up -d shard-0 shard-1   (set POSTGRES_PASSWORD in .env first)

x-bot: &bot
  build: .
  restart: unless-stopped
  env_file: .env
  volumes:
    - data:/data
  stop_grace_period: 20s
  healthcheck:
    test: [CMD, smallsample, health]
    interval: 30s
    timeout: 10s
    start_period: 60s
  logging:
    driver: local

x-on-postgres: &on-postgres
  SMALLSAMPLE_DATABASE_URL: postgresql://smallsample@postgres/smallsample
  PGPASSWORD: ${POSTGRES_PASSWORD:-}
  SMALLSAMPLE_SHARD_COUNT: 2

x-shard: &shard
  <<: *bot
  profiles: [postgres]
  depends_on:
    postgres:
      condition: service_healthy

services:
  bot: *bot

  shard-0:
    <<: *shard
    environment:
      <<: *on-postgres
      SMALLSAMPLE_SHARD_IDS: "[0]"

  shard-1:
    <<: *shard
    environment:
      <<: *on-postgres
      SMALLSAMPLE_SHARD_IDS: "[1]"

  postgres:
    image: postgres:17
    profiles: [postgres]
    restart: unless-stopped
    environment:
      POSTGRES_USER: smallsample
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, smallsample]
      interval: 5s

volumes:
  data:
  postgres:
