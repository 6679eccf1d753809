"""Signing in and out, and the API's reference."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from ledgerly.web.guard import session_cookie
from ledgerly.web.pages.visit import Visit, check_origin
from ledgerly.web.rendering import templates

routes = APIRouter()

_A_PAGE = re.compile(r"/(?:approvals|tickets|customers|knowledge)(?:[/?][!-~]*)?")
"""Where signing in may lead. Any other address could be another site's."""


@routes.get("/")
def home(request: Request, token: str = "") -> Response:
    return sign_in(request, token) if token else RedirectResponse("/approvals", 303)


@routes.get("/sign-in")
def sign_in(request: Request, token: str = "", next: str = "") -> Response:
    """A session takes the token's place, and the redirect takes it out of the address bar. A whole link will do."""
    token, request.state.next = token.rpartition("?token=")[2].strip(), next
    holder = request.app.state.ledgerly.tokens.holder(token)
    if holder is None or holder.role != "review":
        raise HTTPException(401, "That is not a reviewer's token." if token else "")
    response = RedirectResponse(next if _A_PAGE.fullmatch(next) else "/approvals", 303)
    cookie = request.app.state.sessions.start(token)
    response.set_cookie(session_cookie(request), cookie, httponly=True, samesite="lax", secure=request.url.is_secure)
    return response


@routes.post("/sign-in")
def sign_in_by_form(
    request: Request, token: Annotated[str, Form()] = "", next: Annotated[str, Form()] = ""
) -> Response:
    check_origin(request)
    return sign_in(request, token, next)


@routes.post("/sign-out")
def sign_out(visit: Visit) -> Response:
    name = session_cookie(visit.request)
    visit.request.app.state.sessions.end(visit.request.cookies[name])
    response = RedirectResponse("/approvals", 303)
    response.delete_cookie(name)
    return response


@routes.get("/docs")
def reference(request: Request) -> Response:
    return templates.TemplateResponse(request, "docs.html", {"schema": request.app.openapi()})
