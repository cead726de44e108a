"""A team's backend, which signs its players' tokens, and a stack that admits only those."""

import secrets
import time

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from .local import LocalStack

AUDIENCE, ISSUER = "our-game", "https://backend.example"


def public_pem(private_key):
    return private_key.public_key().public_bytes(
        serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    )


def claims_of(subject="ada", lasts_s=600, **claims):
    """A claim that is None is left out."""
    usual = {"sub": subject, "aud": AUDIENCE, "iss": ISSUER, "exp": int(time.time()) + lasts_s}
    return {name: value for name, value in (usual | claims).items() if value is not None}


class SignedStack(LocalStack):
    """It has two secrets and an RSA key, and takes loopback for a proxy."""

    def __init__(self, folder, games, scale=None):
        super().__init__(folder, games, scale)
        self.jwt_secret, self.old_jwt_secret = secrets.token_hex(32), secrets.token_hex(32)
        self.private_key = rsa.generate_private_key(65537, 2048)
        keys = folder / "keys"
        keys.mkdir()
        (keys / "new").write_text(f"{self.jwt_secret}\n")
        (keys / "old").write_bytes(f"\ufeff{self.old_jwt_secret} \r\n".encode())
        (keys / "rsa.pem").write_bytes(public_pem(self.private_key).replace(b"\n", b"\r\n"))
        self._env |= {
            "ROOMWIRE_ALLOW_GUESTS": "false",
            "ROOMWIRE_JWT_KEY_FILE": str(keys),
            "ROOMWIRE_JWT_AUDIENCE": AUDIENCE,
            "ROOMWIRE_JWT_ISSUER": ISSUER,
            "ROOMWIRE_TRUSTED_PROXY": "127.0.0.0/8",
            "ROOMWIRE_MAX_CONNECTIONS_PER_ADDRESS": "2",
        }

    def sign(self, subject="ada", **claims):
        return jwt.encode(claims_of(subject, **claims), self.jwt_secret, "HS256")
