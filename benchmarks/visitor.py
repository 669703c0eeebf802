"""A user without a browser: it speaks Streamlit's socket protocol, as the page's script does."""

import time
import uuid
from typing import NamedTuple

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

_PATIENCE_SECONDS = 600
_STILL_GOING = ForwardMsg.FINISHED_EARLY_FOR_RERUN


class View(NamedTuple):
    seconds: float  # until the page's last element had arrived
    html: str
    buttons: dict[str, str]  # each enabled one's label, to its id
    links: dict[str, str]  # each download's label, to its address
    uploaders: list[str]  # their ids
    problems: list[str]


class Visitor:
    def __init__(self, url: str, session: requests.Session) -> None:
        cookies = "; ".join(f"{name}={value}" for name, value in session.cookies.items())
        address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
        self._socket = connect(
            address,
            additional_headers={"Cookie": cookies, "Origin": url},
            max_size=None,
            proxy=None,
        ).__enter__()
        self._url, self._session = url, session
        self._script, self._query, self._tab = "", "", ""
        self.polling: set[str] = set()  # the fragments that a browser would keep asking for

    def open(self, page: str, project: str = "") -> View:
        self._script, self._query = "", f"project={project}"
        message = self._message()
        message.rerun_script.page_name = page
        return self._run(message)

    def press(self, button: str) -> View:
        message = self._message()
        message.rerun_script.widget_states.widgets.add(id=button, trigger_value=True)
        return self._run(message)

    def upload(self, uploader: str, name: str, content: bytes) -> View:
        self._session.get(f"{self._url}/_stcore/health", timeout=60)  # which sets the token
        file_id = str(uuid.uuid4())
        self._session.put(
            f"{self._url}/_stcore/upload_file/{self._tab}/{file_id}",
            files={"file": (name, content)},
            headers={"X-Xsrftoken": self._session.cookies["_streamlit_xsrf"]},
            timeout=_PATIENCE_SECONDS,
        ).raise_for_status()
        message = self._message()
        state = message.rerun_script.widget_states.widgets.add(id=uploader)
        state.file_uploader_state_value.uploaded_file_info.add(file_id=file_id, name=name)
        return self._run(message)

    def poll(self, fragment: str) -> View:
        message = self._message()
        message.rerun_script.fragment_id, message.rerun_script.is_auto_rerun = fragment, True
        return self._run(message)

    def close(self) -> None:
        self._socket.close()

    def _message(self) -> BackMsg:
        message = BackMsg()
        message.rerun_script.page_script_hash = self._script
        message.rerun_script.query_string = self._query
        return message

    def _run(self, request: BackMsg) -> View:
        started, html, view = time.monotonic(), list[str](), View(0, "", {}, {}, [], [])
        self._socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(
                self._socket.recv(timeout=_PATIENCE_SECONDS, decode=False)
            )
            kind, element = message.WhichOneof("type"), message.delta.new_element
            if kind == "script_finished" and message.script_finished != _STILL_GOING:
                return view._replace(seconds=time.monotonic() - started, html="".join(html))
            if kind == "navigation":  # a whole page begins
                self._script = message.navigation.page_script_hash
                self.polling.clear()
            elif kind == "new_session":
                self._tab = message.new_session.initialize.session_id
            elif kind == "page_info_changed":
                self._query = message.page_info_changed.query_string
            elif kind == "auto_rerun":
                self.polling.add(message.auto_rerun.fragment_id)
            elif element.HasField("exception"):
                view.problems.append(element.exception.type or "an exception")
            elif element.HasField("button") and not element.button.disabled:
                view.buttons[element.button.label] = element.button.id
            elif element.HasField("file_uploader"):
                view.uploaders.append(element.file_uploader.id)
            elif element.HasField("link_button"):
                view.links[element.link_button.label] = element.link_button.url
            elif element.HasField("html"):
                html.append(element.html.body)
                if '"notice bad' in element.html.body:
                    view.problems.append(element.html.body)
