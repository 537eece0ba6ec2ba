# One image for the gateway (`askwhy serve`) and for Rasa (`askwhy rasa`). Only building it needs the network.
# Rasa's own environment needs Python 3.11, so on this base none has to be downloaded.
FROM python:3.11-slim-bookworm AS base
# LightGBM's wheel needs the system's OpenMP library.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*
ENV PATH=/opt/askwhy/venv/bin:$PATH \
    ASKWHY_RASA_HOME=/opt/askwhy/rasa

FROM base AS build
ENV UV_COMPILE_BYTECODE=1 \
    UV_SYSTEM_CERTS=true
WORKDIR /source
COPY . .
RUN python -m venv /opt/askwhy/venv \
    && pip install --no-cache-dir --constraint requirements.lock uv \
    && uv pip install --no-cache --python /opt/askwhy/venv --constraints requirements.lock ".[postgresql]"
RUN askwhy prepare && chmod -R a+rX /opt/askwhy

FROM base
RUN useradd --uid 10001 --user-group --create-home --home-dir /var/lib/askwhy askwhy
COPY --from=build /opt/askwhy /opt/askwhy
# State goes in the home, so a volume there hides nothing that was prepared.
ENV ASKWHY_HOME=/var/lib/askwhy \
    ASKWHY_HOST=0.0.0.0 \
    MPLCONFIGDIR=/tmp/matplotlib
USER 10001:10001
WORKDIR /var/lib/askwhy
EXPOSE 8000
CMD ["askwhy", "serve"]
