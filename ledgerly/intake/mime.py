"""A letter's headers and its text, without the attachments."""

import re
from contextlib import suppress
from email import message_from_bytes
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message
from email.policy import Compat32
from email.utils import getaddresses

from ledgerly.errors import InvalidInputError
from ledgerly.intake.markup import without_markup
from ledgerly.policy_files import DEEPEST, STRAY_BYTES

_CONTAINER = re.compile(rb"(?im)^content-type:\s{0,80}(?:multipart|message)/")
_SOFT_BREAK = re.compile(r"(?m)^(?!>|-- $)(.*) \n(?!>|$|-- $)")
"""In RFC 3676 a line that ends in a space goes on in the next, but never out of a quote or into one."""


class _ShortHeaders(Compat32):
    """The older policy is several times faster. It leaves raw bytes in headers, and is slow on very long ones."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return " ".join(value[:4000].encode(errors="surrogateescape").decode(errors=STRAY_BYTES).split())


def parse(raw: bytes) -> Message:
    if len(_CONTAINER.findall(raw)) > DEEPEST:
        raise ValueError(f"it has more than {DEEPEST} nested MIME parts")
    return message_from_bytes(raw, policy=_ShortHeaders())


def header(mail: Message, name: str) -> str:
    value = mail.get(name, "")
    with suppress(LookupError, ValueError, MessageError):
        return str(make_header(decode_header(value)))
    return value


def message_ids(mail: Message, name: str) -> list[str]:
    value = mail.get(name, "")
    return re.findall(r"<([^<>]+)>", value) or value.split()[:1]


def addresses(mail: Message, name: str) -> list[str]:
    return [address.lower() for _, address in getaddresses(mail.get_all(name, [])[:20]) if "@" in address]


def text_of(part: Message) -> str:
    """All the parts that a mail program would show, in order. An enclosed letter is an attachment."""
    if part.get_content_disposition() == "attachment":
        return ""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        inner = [each for each in part.get_payload() if isinstance(each, Message)]
        return _fullest(inner) if part.get_content_subtype() == "alternative" else "\n\n".join(map(text_of, inner))
    content = part.get_payload(decode=True)
    if part.get_content_type() not in ("text/plain", "text/html") or not isinstance(content, bytes):
        return ""
    try:
        charset = part.get_content_charset("utf-8")
        text = content.decode("cp1252" if charset == "iso-8859-1" else charset)
    except (LookupError, ValueError):
        text = content.decode(errors=STRAY_BYTES)
    if part.get_content_subtype() == "html":
        return without_markup(text)
    if str(part.get_param("format")).lower() == "flowed":
        deletes_the_space = str(part.get_param("delsp")).lower() == "yes"
        return _SOFT_BREAK.sub(r"\1" if deletes_the_space else r"\1 ", text.replace("\r\n", "\n"))
    return text


def _fullest(alternatives: list[Message]) -> str:
    """The alternative with the most words. The plain one may be a stub, or may stop at the first attachment."""
    texts: list[str] = []
    for part in alternatives:
        try:
            texts.append(text_of(part))
        except InvalidInputError:
            if not "".join(texts).strip():
                raise
    return max(texts, key=lambda text: len(re.findall(r"\w+", text)), default="")
