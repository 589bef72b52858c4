"""Keep a mirror's `user:password@` out of all that is shown or stored."""

import json
import os
import re
import sys
from collections.abc import MutableMapping
from typing import Any
from urllib.parse import unquote

VARIABLE = "DEEPER_INSIGHTS_MIRROR_LOGINS"
HOST = r"(?:[\w.-]+|\[[\da-fA-F:.]+\])(?::\d+)?(?:/|$)"
# A password may hold a bare / or @, and a path may hold an @ too.
LOGIN = re.compile(rf"(?<=://)(?!/|{HOST})(.*?)@(?={HOST})")


def set_logins_aside(config: MutableMapping[str, Any]) -> None:
    """Move them to the environment, which the download inherits and nothing records.

    Snakemake hands its config to every script in a file, and logs its command line.
    """
    logins = json.loads(os.environ.get(VARIABLE, "{}"))

    def without_login(mirror: Any) -> Any:
        if isinstance(mirror, list):
            return [without_login(each) for each in mirror]
        if not (isinstance(mirror, str) and (found := LOGIN.search(mirror))):
            return mirror
        address = mirror.replace(found[0], "", 1)
        logins[address] = found[1]
        sys.argv[:] = [argument.replace(f"://{found[0]}", "://") for argument in sys.argv]
        return address

    if "mirror" in config:
        config["mirror"] = without_login(config["mirror"])
    os.environ[VARIABLE] = json.dumps(logins)


def login_for(address: str) -> tuple[bytes, bytes] | None:
    """The user and password that were set aside from this address."""
    if not (login := json.loads(os.environ.get(VARIABLE, "{}")).get(address)):
        return None
    user, _, password = login.partition(":")
    return unquote(user).encode(), unquote(password).encode()
