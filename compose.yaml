# Webst behind Caddy, which gets and renews the TLS certificate. See docs/hosting.md.
services:
  webst:
    build: .
    init: true
    restart: unless-stopped
    env_file: .env
    environment:
      WEBST_PUBLIC_URL: https://${DOMAIN:?Set DOMAIN in .env}
    volumes:
      - data:/data
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

  caddy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from https://${DOMAIN} --to webst:8501
    ports: ["80:80", "443:443"]
    volumes:
      - certificates:/data

  # One downloaded model over HTTP: `docker compose up api`. See docs/serving.md.
  api:
    profiles: [api]
    build: .
    init: true
    restart: unless-stopped
    command: webst api /model.webst --host 0.0.0.0
    environment:
      WEBST_API_TOKEN: ${WEBST_API_TOKEN:-}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/health')"]
    ports: ["127.0.0.1:8000:8000"]
    volumes:
      - ./model.webst:/model.webst:ro
      - encoders:/data
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

volumes:
  encoders:
  data:
  certificates:
