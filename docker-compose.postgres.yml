# Two processes on PostgreSQL. In .env, set COMPOSE_FILE=docker-compose.postgres.yml and POSTGRES_PASSWORD.
# The first shard is the service `bot`, so it replaces the one on SQLite and the two can never both run.

x-shard: &shard
  extends:
    file: docker-compose.yml
    service: bot
  depends_on:
    postgres:
      condition: service_healthy

x-on-postgres: &on-postgres
  SMALLSAMPLE_DATABASE_URL: postgresql://smallsample@postgres/smallsample
  PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
  SMALLSAMPLE_SHARD_COUNT: 2

services:
  bot:
    <<: *shard
    environment:
      <<: *on-postgres
      SMALLSAMPLE_SHARD_IDS: "[0]"

  shard-1:
    <<: *shard
    environment:
      <<: *on-postgres
      SMALLSAMPLE_SHARD_IDS: "[1]"

  backup-folder:
    extends:
      file: docker-compose.yml
      service: backup-folder

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: smallsample
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, smallsample]
      interval: 5s

volumes:
  data:
  postgres:
