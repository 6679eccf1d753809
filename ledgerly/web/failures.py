"""Every failure has one shape: `{"error": {"code", "message"}}` from the API, and a page from the console."""

from http import HTTPStatus
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from ledgerly.errors import ApprovalError, InvalidInputError, LedgerlyError, NotFoundError
from ledgerly.values import Frozen, storable
from ledgerly.web.rendering import templates

_STATUS = {NotFoundError: 404, ApprovalError: 409, InvalidInputError: 422, LedgerlyError: 503}
_CODES = {413: "too_large", 422: "invalid"}  # Python's names for these two vary with its version


class Fault(Frozen):
    code: str
    message: str


class Failure(Frozen):
    error: Fault


def install_handlers(server: FastAPI) -> None:
    for kind in (LedgerlyError, HTTPException, RequestValidationError, Exception):
        server.add_exception_handler(kind, failure)


def failure(request: Request, error: Exception) -> Response:
    status, message = _read(error)
    headers, message = getattr(error, "headers", None), storable(message)
    if request.scope["path"].startswith("/api/"):
        fault = Fault(code=_CODES.get(status, HTTPStatus(status).name.lower()), message=message)
        return JSONResponse(Failure(error=fault).to_json(), status, headers)
    page = "sign-in.html" if status == 401 else "failure.html"
    # Signing in leads back to the page that was asked for.
    asked = f"{quote(request.scope['path'])}?{request.scope['query_string'].decode('latin-1')}".removesuffix("?")
    values = {"title": HTTPStatus(status).phrase, "message": message}
    values["next"] = storable(getattr(request.state, "next", asked if request.method == "GET" else ""))
    return templates.TemplateResponse(request, page, values, status, headers)


def _read(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        return 422, "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
    known = (status for kind, status in _STATUS.items() if isinstance(error, kind))
    return next(
        ((status, str(error)) for status in known), (500, "Something went wrong. The server's log has the place.")
    )
