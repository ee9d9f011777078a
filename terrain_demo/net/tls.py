"""TLS 1.3 with a certificate that the server makes for itself each time it starts.

No authority vouches for the certificate. `password.py` authenticates it instead, by making its hash
part of the password exchange.
"""

import hashlib
import secrets
import ssl
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from terrain_demo.base.errors import UserError


class ServerIdentity(NamedTuple):
    """A server's TLS context, and the hash of the certificate that it presents."""

    context: ssl.SSLContext
    certificate_hash: bytes


def new_identity() -> ServerIdentity:
    """Make a key and a self-signed certificate, which last as long as this process."""
    # Imported here because it is slow to load, and players do not need it.
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "terrain-demo")])
    certificate = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=datetime(2000, 1, 1, tzinfo=UTC),
        not_valid_after=datetime(9999, 12, 31, tzinfo=UTC),
    ).sign(key, hashes.SHA256())

    # The ssl module reads keys only from files. This one is encrypted with a passphrase that never leaves
    # memory, so it is useless even if the process is killed before the file is deleted.
    passphrase, pem = secrets.token_hex(32).encode(), serialization.Encoding.PEM
    encrypted_key = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.BestAvailableEncryption(passphrase)
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.num_tickets = 0  # no client resumes a session
    try:
        with tempfile.TemporaryDirectory(prefix="terrain-demo-") as folder:
            file = Path(folder, "server.pem")
            file.write_bytes(encrypted_key + certificate.public_bytes(pem))
            context.load_cert_chain(file, password=passphrase)
    except OSError as error:
        raise UserError(f"cannot keep a certificate in the temporary folder: {error.strerror}.") from None
    return ServerIdentity(context, certificate_hash(certificate.public_bytes(serialization.Encoding.DER)))


def client_context() -> ssl.SSLContext:
    """Return a context that accepts any certificate whose private key the server holds."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def certificate_hash(der: bytes) -> bytes:
    """Return the tls-server-end-point channel binding (RFC 5929) of a certificate signed with SHA-256."""
    return hashlib.sha256(der).digest()
