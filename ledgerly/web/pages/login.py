"""Signing in and out, and the API's reference."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from ledgerly.web.guard import session_cookie
from ledgerly.web.pages.visit import Visit, check_origin
from ledgerly.web.rendering import templates

routes = APIRouter()


@routes.get("/")
def home(request: Request, token: str = "") -> Response:
    return sign_in(request, token) if token else RedirectResponse("/approvals", 303)


@routes.get("/sign-in")
def sign_in(request: Request, token: str = "") -> Response:
    """The token moves to a cookie, and the redirect takes it out of the address bar."""
    holder = request.app.state.ledgerly.tokens.holder(token := token.strip())
    if holder is None or holder.role != "review":
        raise HTTPException(401, "That is not a reviewer's token." if token else "")
    response = RedirectResponse("/approvals", 303)
    response.set_cookie(session_cookie(request), token, httponly=True, samesite="lax", secure=request.url.is_secure)
    return response


@routes.post("/sign-in")
def sign_in_by_form(request: Request, token: Annotated[str, Form()] = "") -> Response:
    check_origin(request)
    return sign_in(request, token)


@routes.post("/sign-out")
def sign_out(visit: Visit) -> Response:
    response = RedirectResponse("/approvals", 303)
    response.delete_cookie(session_cookie(visit.request))
    return response


@routes.get("/docs")
def reference(request: Request) -> Response:
    return templates.TemplateResponse(request, "docs.html", {"schema": request.app.openapi()})
