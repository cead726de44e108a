"""Requests to the admin API."""

import asyncio
import http.client
import json
from urllib.parse import urlencode


async def send(port, method, target, headers, body=None):
    def exchange():
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=20)
        try:
            content = None if body is None else json.dumps(body)
            connection.request(method, f"/admin/v1/{target}", content, headers)
            response = connection.getresponse()
            return response.status, json.load(response), response.headers
        finally:
            connection.close()

    return await asyncio.to_thread(exchange)


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


async def call(stack, method, route, body=None, status=200, /, **query):
    """The answer, which must have that status unless it is None."""
    headers = bearer(await stack.admin_token())
    actual, answer, _ = await send(stack.port, method, f"{route}?{urlencode(query)}", headers, body)
    assert status in (actual, None), answer
    return answer
