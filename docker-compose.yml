# One process on SQLite: docker compose up -d
# For two on PostgreSQL, see docker-compose.postgres.yml.

x-image: &image
  build: .
  pull_policy: build  # So that `up` after a `git pull` runs the new version.
  volumes:
    - data:/data
    # SMALLSAMPLE_BACKUP_DIR is a folder of the host's. Without it, backups stay in the data volume.
    - ${SMALLSAMPLE_BACKUP_DIR:-data}${SMALLSAMPLE_BACKUP_DIR:+/smallsample}:/backups

services:
  bot:
    <<: *image
    restart: unless-stopped
    env_file: .env
    environment:
      SMALLSAMPLE_DATA_DIR: /data
      SMALLSAMPLE_BACKUP_DIR: ${SMALLSAMPLE_BACKUP_DIR:+/backups}
    depends_on:
      backup-folder:
        condition: service_completed_successfully
    stop_grace_period: 20s
    healthcheck:
      test: [CMD, smallsample, health]
      interval: 30s
      timeout: 10s
      start_period: 60s
    logging:
      driver: local

  # Docker makes a host's folder as root, and the bot is not root.
  backup-folder:
    <<: *image
    user: root
    entrypoint: [install, -d, -o, smallsample, -m, "700", /backups]

volumes:
  data:
