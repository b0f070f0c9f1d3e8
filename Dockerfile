FROM python:3.13-slim

ENV PYTHONUNBUFFERED=1 \
    SMALLSAMPLE_DATA_DIR=/data \
    MPLCONFIGDIR=/data/matplotlib

COPY pyproject.toml constraints.txt README.md LICENSE /src/
COPY core /src/core
COPY storage /src/storage
COPY bot /src/bot
RUN pip install --no-cache-dir -c /src/constraints.txt "/src[postgres]" \
    && rm -r /src \
    && useradd --uid 10001 --no-create-home --home-dir /data smallsample \
    && install -d -o smallsample -m 700 /data

USER smallsample
WORKDIR /data
VOLUME /data

ENTRYPOINT ["smallsample"]
CMD ["run"]
