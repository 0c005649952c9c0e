"""Database addresses as people paste them, and connection errors without the password."""

import re
from urllib.parse import quote, unquote

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

# The password runs to the last @ before any options, so that it may hold @, / or ? as it is.
POSTGRES = re.compile(
    r"postgres(?:ql)?(?:\+\w+)?://(?:([^:/]*):(.*?)@(?=[^@]*$|[^@/?]+/\w+\?\w+=))?(.*)", re.I | re.S
)
# Hosts add these for other clients; libpq would refuse them.
FOREIGN_OPTIONS = ("pgbouncer", "supa", "schema", "connection_limit", "pool_timeout")
# Trying again mends none of these, and some hosts ban a client that repeats a wrong password.
LASTING = {
    "channel binding": "the server cannot do channel binding: remove channel_binding from DB_URI",
    "no password": "DB_URI has no password, and the server wants one",
    "authentication": "the user name or password in DB_URI is wrong (write a % in it as %25)",
    "user not found": "the pooler does not know the user name in DB_URI",
    "does not support ssl": "the server has no TLS: remove sslmode from DB_URI",
    "invalid connection option": "DB_URI has an option after ? that PostgreSQL does not know",
    "invalid sslmode": "the sslmode in DB_URI is not one that PostgreSQL knows",
    "certificate": "the server's TLS certificate was not accepted: check sslmode in DB_URI",
    'relation "': "one of Santa's tables is missing",
    "no such table": "one of Santa's tables is missing",
    "does not exist": "the database or user named in DB_URI does not exist",
    "no such database": "the database named in DB_URI does not exist",
    "pg_hba": "the server does not admit this user or machine",
    "permission denied": "permission was denied: Santa must own his database and its tables",
    "unable to open": "the SQLite file cannot be opened: check its folder and permissions",
    "not a database": "the file is not a SQLite database",
}
PASSING = {
    "resolve host": "the host in DB_URI was not found",
    "refused": "nothing answers at the host and port in DB_URI",
    "unreachable": "the host is unreachable (on Supabase, use the session pooler's address)",
    "lock timeout": "another program holds a lock: end its transaction",
    "timeout": "the database did not answer in time",
    "too many": "the database has no free connection",
    "locked": "the SQLite file is locked by another program",
    "read-only": "the database is read-only",
    "readonly": "the database is read-only",
    "disk is full": "the disk is full",
    "no space": "the disk is full",
}


def parse(text: str) -> URL:
    """Raises ValueError, which never quotes the text."""
    text = text.strip().removeprefix("psql ").strip("'\" ")
    if re.match(r"sqlite:///[^?]", text) and ":memory:" not in text:
        return make_url(text)
    if not (match := POSTGRES.fullmatch(text)):
        raise ValueError("must look like postgresql://user:password@host:5432/database")
    user, password, rest = match.groups()
    try:
        login = "" if user is None else f"{_encoded(user)}:{_encoded(password)}@"
        url = make_url(f"postgresql+psycopg://{login}{rest}")
        (url.host or "").encode("idna")
    except ArgumentError, ValueError:
        raise ValueError("has a malformed host or port, or no @ before the host") from None
    return url.difference_update_query(FOREIGN_OPTIONS)


def _encoded(part: str) -> str:
    """Percent-encode a part that may or may not be encoded already."""
    decoded = unquote(part)
    is_raw = "\ufffd" in decoded or re.search("%(?![0-9a-fA-F]{2})", part)
    return quote(part if is_raw else decoded, safe="")


def cause(error: Exception) -> str:
    """Why the database failed, in our own words: the driver's can quote the password."""
    text = str(error).lower().partition("\ncontext:")[0]  # A deadlock's context names a relation.
    known = (message for sign, message in (LASTING | PASSING).items() if sign in text)
    return next(known, f"the database failed ({type(error).__name__})")


def is_lasting(error: Exception) -> bool:
    return cause(error) in LASTING.values()
