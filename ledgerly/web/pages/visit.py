"""What every page shares: who is signed in, the guard against forged forms, and the notice after an action."""

import hmac
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import Depends, Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import URL, QueryParams

from ledgerly import Ledgerly, LedgerlyError
from ledgerly.support.ticket_search import TicketFilter
from ledgerly.values import storable
from ledgerly.web.directory import Directory
from ledgerly.web.guard import session_cookie
from ledgerly.web.rendering import templates

Typed = Annotated[str, Form()]


@dataclass(frozen=True)
class Visitor:
    request: Request
    app: Ledgerly
    name: str
    csrf: str
    here: URL
    """The page's own address. After a form has failed, that is not the request's."""
    form: Mapping[str, str] = field(default_factory=dict)
    failure: str = ""

    @property
    def directory(self) -> Directory:
        return self.request.app.state.directory  # type: ignore[no-any-return]

    @property
    def search(self) -> str:
        return storable(QueryParams(self.here.query).get("q", "")).strip()[:200]  # type: ignore[no-any-return]

    def page(self, template: str, people: Iterable[str] = (), **values: object) -> Response:
        """`people` are the ids of the customers that it shows."""
        kind, _, said = unquote(self.request.cookies.get(self._notice_cookie, "")).partition(":")
        shared = {
            "visitor": self,
            "now": self.app.now(),
            "waiting": self._waiting(),
            "people": self.directory.of(people),
            "notice": self.failure or said,
            "notice_kind": "failed" if self.failure else kind,
        }
        response = templates.TemplateResponse(self.request, template, shared | values)
        response.delete_cookie(self._notice_cookie)
        return response

    def act(
        self,
        action: Callable[[], str],
        then: str | Callable[[], str],
        otherwise: str | None = None,
        again: Callable[["Visitor"], Response] | None = None,
    ) -> Response:
        """Run a form's action, and redirect to `then` with the notice that it returns.

        If it fails, redirect to `otherwise` with the error. `again` renders that page in place of the redirect,
        so that the form still holds what was typed.
        """
        try:
            notice, otherwise = f"done:{action()}", None
        except LedgerlyError as error:
            if again and otherwise:
                with suppress(LedgerlyError):
                    return again(replace(self, here=URL(otherwise), failure=str(error)))
            notice = f"failed:{error}"
        response = RedirectResponse(otherwise or (then() if callable(then) else then), 303)
        response.set_cookie(self._notice_cookie, quote(notice[:400], safe=""), 60, httponly=True, samesite="strict")
        return response

    def typed(self, action: str, name: str, default: object = "", **its_fields: str) -> object:
        """What they had typed into a field of the form that failed, which is the one for `action` with `its_fields`."""
        is_this_form = unquote(action.partition("?")[0]) == self.request.scope["path"]
        failed = self.failure and is_this_form and its_fields.items() <= self.form.items()
        return self.form.get(name, default) if failed else default

    def _waiting(self) -> dict[str, int]:
        context, shared = self.app._context, self.app.memory.list(None, history=True)
        withheld = sum("answer" in each.data and each.status == "disabled" for each in shared)
        demoted = sum(each.status == "current" and bool(each.data.get("demoted")) for each in shared)
        return {
            "approvals": context.approvals.count_pending(),
            "tickets": context.tickets.count_of(TicketFilter(status="escalated")),
            "knowledge": withheld + demoted + len(self.app._memory_store.quarantined()),
        }

    @property
    def _notice_cookie(self) -> str:
        return f"{session_cookie(self.request)}-notice"


def check_origin(request: Request) -> None:
    """Another port of this host is the same site to a cookie, but not to this header."""
    if request.headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none"):
        raise HTTPException(403, "That form was sent from another site.")


async def _visitor(request: Request) -> Visitor:
    holder, form = request.state.holder, {}
    if holder is None or holder.role != "review":
        raise HTTPException(401, "")
    csrf = hmac.new(request.cookies[session_cookie(request)].encode(), b"form", "sha256").hexdigest()
    if request.method == "POST":
        check_origin(request)
        form = {name: storable(str(value)) for name, value in (await request.form()).items()}
        if not hmac.compare_digest(form.get("csrf", "").encode(), csrf.encode()):
            raise HTTPException(403, "That form is from another session. Go back, reload the page and try again.")
    return Visitor(
        request,
        request.app.state.ledgerly,
        holder.name,
        csrf,
        URL(with_its_query(quote(request.scope["path"]), request)),
        form,
    )


Visit = Annotated[Visitor, Depends(_visitor)]


def with_its_query(path: str, request: Request) -> str:
    """A form posts with its page's query, so that the search and the place in a list outlast it."""
    query = request.scope["query_string"].decode("latin-1")
    return f"{path}?{query}" if query else path


def address(tab: str, id: str) -> str:
    return f"/{tab}/{quote(id, safe='')}"
