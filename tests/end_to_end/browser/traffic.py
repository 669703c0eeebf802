"""Whether Streamlit has yet to answer something that the user did, read from the page's socket."""

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


class Traffic:
    def __init__(self, page):
        self._reset()
        page.on("websocket", self._listen)

    def _reset(self):
        self.is_waiting = self._has_begun = self._needs_whole_page = False
        self._fragments = set()

    def _listen(self, socket):
        self._reset()
        socket.on("framesent", self._sent)
        socket.on("framereceived", self._received)
        socket.on("close", lambda _: self._reset())

    def _sent(self, frame):
        message = BackMsg.FromString(frame)
        request = message.rerun_script
        if not message.HasField("rerun_script") or request.is_auto_rerun:
            return
        if request.fragment_id and request.fragment_id not in self._fragments:
            return  # it is gone, so there may be no answer
        self._needs_whole_page = not request.fragment_id or (
            self.is_waiting and self._needs_whole_page
        )
        self.is_waiting, self._has_begun = True, False

    def _received(self, frame):
        message = ForwardMsg.FromString(frame)
        match message.WhichOneof("type"):
            case "new_session":
                self._has_begun = True
            case "navigation":
                self._fragments.clear()
            case "delta":
                self._fragments.add(message.delta.fragment_id)
            case "script_finished" if self._answers(message.script_finished):
                self.is_waiting = False

    def _answers(self, ending):
        if ending == ForwardMsg.FINISHED_SUCCESSFULLY:  # which may have swallowed a fragment's turn
            return self._has_begun or not self._needs_whole_page
        is_fragment = ending == ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY
        return is_fragment and self._has_begun and not self._needs_whole_page
