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

volumes:
  data:
  certificates:
