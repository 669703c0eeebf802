"""An OpenID Connect provider whose ID token and UserInfo say just what a test tells them to."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

TENANT = "aaaabbbb-0000-cccc-1111-dddd2222eeee"
_KEY = RSAKey.generate_key(2048, auto_kid=True)


class Provider(ThreadingHTTPServer):
    """It signs anyone in at once. Its address holds a tenant, as Entra's does."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/{TENANT}/v2.0"
        self.id_token, self.user_info, self.token_error = {}, {}, None
        self.document = {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/authorize",
            "token_endpoint": f"{self.url}/token",
            "userinfo_endpoint": f"{self.url}/userinfo",
            "jwks_uri": f"{self.url}/keys",
            "response_types_supported": ["code"],
            "id_token_signing_alg_values_supported": ["RS256"],
        }
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        name, asked = address.path.rpartition("/")[2], dict(parse_qsl(address.query))
        if name == "authorize":  # the code carries the nonce to the token
            answer = urlencode({"code": asked["nonce"], "state": asked["state"]})
            self._reply({}, 302, Location=f"{asked['redirect_uri']}?{answer}")
            return
        documents = {
            "openid-configuration": self.server.document,
            "keys": {"keys": [_KEY.as_dict(private=False)]},
            "userinfo": {"sub": "1", **self.server.user_info},
        }
        self._reply(documents[name], 200 if self.path.startswith(f"/{TENANT}") else 404)

    def do_POST(self):
        asked = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.server.token_error:
            self._reply(self.server.token_error, 401)
            return
        now = int(time.time())
        claims = {"iss": self.server.document["issuer"], "sub": "1", "aud": "webst"}
        claims |= {"iat": now, "exp": now + 600, "nonce": asked["code"], **self.server.id_token}
        token = jwt.encode({"alg": "RS256", "kid": _KEY.kid}, claims, _KEY)
        self._reply({"access_token": "opaque", "token_type": "Bearer", "id_token": token})

    def _reply(self, document, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *_):
        pass
