"""An app on Feishu's official Python SDK. It registers, connects, and prints what it hears as lines of JSON."""

import json
import sys
from typing import Any

import lark_oapi as lark
from lark_oapi.event.callback.model.p2_card_action_trigger import P2CardActionTriggerResponse


def report(**fields: object) -> None:
    print(json.dumps(fields), flush=True)


def clicked(event: Any) -> Any:
    return P2CardActionTriggerResponse({"toast": {"type": "info", "content": event.event.action.value["say"]}})


def main(sandbox: str) -> None:
    app = lark.register_app(on_qr_code=lambda code: report(link=code["url"]), domain=sandbox, lark_domain=sandbox)
    handler = (
        lark.EventDispatcherHandler.builder("", "")
        .register_p2_im_message_receive_v1(lambda event: report(heard=json.loads(event.event.message.content)["text"]))
        .register_p2_card_action_trigger(clicked)
        .build()
    )
    quiet = lark.LogLevel.CRITICAL
    lark.ws.Client(app["client_id"], app["client_secret"], quiet, event_handler=handler, domain=sandbox).start()


if __name__ == "__main__":
    main(sys.argv[1])
