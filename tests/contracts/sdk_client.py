"""Feishu's official Python SDK as a client of `larkpilot sandbox serve`."""

import io
import itertools
import json
import os
import subprocess
import sys
import uuid
from pathlib import Path
from typing import Any

import lark_oapi as lark
from lark_oapi.api.board import v1 as board
from lark_oapi.api.cardkit import v1 as cardkit
from lark_oapi.api.docx import v1 as docx
from lark_oapi.api.drive import v1 as drive
from lark_oapi.api.drive import v2 as drive2
from lark_oapi.api.im import v1 as im

CHAT = "oc_launch"


def expect(found: object, wanted: object) -> None:
    if found != wanted:
        raise AssertionError(f"wanted {wanted!r}, found {found!r}")


def attempt(method: Any, request: Any, body: dict[str, Any] | None = None, **params: object) -> Any:
    """Builds a request with the SDK's own builder and body model, and sends it."""
    builder = request.builder()
    for name, value in params.items():
        getattr(builder, name)(value)
    if body is not None:
        builder.request_body(builder.request_body.__annotations__["request_body"](body))
    return method(builder.build())


def call(method: Any, request: Any, body: dict[str, Any] | None = None, **params: object) -> Any:
    response = attempt(method, request, body, **params)
    expect((response.code, response.msg), (0, "success"))
    return getattr(response, "data", None)


def card(words: str, streaming: bool = False) -> str:
    elements = [{"tag": "markdown", "element_id": "words", "content": words}]
    config = {"update_multi": True, "streaming_mode": streaming}
    return json.dumps({"schema": "2.0", "config": config, "body": {"elements": elements}})


def send(client: Any, kind: str, content: str) -> Any:
    body = {"receive_id": CHAT, "msg_type": kind, "content": content, "uuid": str(uuid.uuid4())}
    return call(client.im.v1.message.create, im.CreateMessageRequest, body, receive_id_type="chat_id")


def words_on(client: Any, message_id: str) -> object:
    params = {"message_id": message_id, "card_msg_content_type": "user_card_content"}
    [item] = call(client.im.v1.message.get, im.GetMessageRequest, None, **params).items
    return json.loads(item.body.content)["body"]["elements"][0]["content"]


def new_document(client: Any) -> Any:
    return call(client.docx.v1.document.create, docx.CreateDocumentRequest, {"title": "方案"}).document.document_id


def chats(client: Any) -> None:
    api = client.im.v1
    expect([(chat.chat_id, chat.name) for chat in call(api.chat.list, im.ListChatRequest).items], [(CHAT, "会员上线")])
    expect(call(api.chat.get, im.GetChatRequest, chat_id=CHAT).owner_id, "ou_lina")
    members = call(api.chat_members.get, im.GetChatMembersRequest, chat_id=CHAT)
    expect(([member.name for member in members.items], members.member_total), (["李娜", "陈晨"], 2))


def history(client: Any) -> None:
    def page(**more: object) -> Any:
        where = {"container_id_type": "chat", "container_id": CHAT, "page_size": 2}
        return call(client.im.v1.message.list, im.ListMessageRequest, None, **where, **more)

    first = page()
    expect((first.items[1].parent_id, first.items[1].mentions[0].id, first.has_more), ("om_1", "ou_lina", True))
    expect(page(page_token=first.page_token).items[0].deleted, True)


def messages(client: Any) -> None:
    api = client.im.v1
    expect(send(client, "text", '{"text":"你好"}').chat_id, CHAT)
    body = {"msg_type": "interactive", "content": card("one"), "reply_in_thread": True}
    reply = call(api.message.reply, im.ReplyMessageRequest, body, message_id="om_1")
    expect((reply.root_id, reply.thread_id[:4]), ("om_1", "omt_"))
    call(api.message.patch, im.PatchMessageRequest, {"content": card("two")}, message_id=reply.message_id)
    expect(words_on(client, reply.message_id), "two")

    emoji = {"reaction_type": {"emoji_type": "OnIt"}}
    reaction = call(api.message_reaction.create, im.CreateMessageReactionRequest, emoji, message_id="om_1")
    expect(reaction.reaction_type.emoji_type, "OnIt")
    file = {"file_type": "stream", "file_name": "复盘.pptx", "file": io.BytesIO(b"PK")}
    key = call(api.file.create, im.CreateFileRequest, file).file_key
    expect(send(client, "file", json.dumps({"file_key": key})).msg_type, "file")


def streaming(client: Any) -> None:
    api = client.cardkit.v1
    card_id = call(api.card.create, cardkit.CreateCardRequest, {"type": "card_json", "data": card("…", True)}).card_id
    message_id = send(client, "interactive", json.dumps({"type": "card", "data": {"card_id": card_id}})).message_id
    content = (api.card_element.content, cardkit.ContentCardElementRequest, {"content": "reading", "sequence": 1})
    call(*content, card_id=card_id, element_id="words")
    expect(words_on(client, message_id), "reading")
    expect(attempt(*content, card_id=card_id, element_id="words").code, 300317)
    settings = {"settings": '{"config":{"streaming_mode":false}}', "sequence": 2}
    call(api.card.settings, cardkit.SettingsCardRequest, settings, card_id=card_id)
    whole = {"card": {"type": "card_json", "data": card("done")}, "sequence": 3}
    call(api.card.update, cardkit.UpdateCardRequest, whole, card_id=card_id)
    expect(words_on(client, message_id), "done")


def documents(client: Any) -> None:
    api, document = client.docx.v1, new_document(client)
    markdown = {"content_type": "markdown", "content": "# 背景\n\n- 上线"}
    converted = call(api.document.convert, docx.ConvertDocumentRequest, markdown)
    blocks = json.loads(lark.JSON.marshal(converted.blocks))
    body = {"children_id": converted.first_level_block_ids, "descendants": blocks}
    where = {"document_id": document, "block_id": document, "client_token": str(uuid.uuid4())}
    added = call(api.document_block_descendant.create, docx.CreateDocumentBlockDescendantRequest, body, **where)
    expect(len(added.block_id_relations), 2)
    listed = call(api.document_block.list, docx.ListDocumentBlockRequest, document_id=document)
    expect([block.block_type for block in listed.items], [1, 3, 12])

    read = (api.document.raw_content, docx.RawContentDocumentRequest, None)
    expect(attempt(*read, document_id=document).code, 99991400)
    expect(call(*read, document_id=document).content, "方案\n背景\n上线\n")


def sharing(client: Any) -> None:
    api, document = client.drive.v1, new_document(client)
    member = {"member_type": "openchat", "member_id": CHAT, "perm": "edit"}
    granted = call(
        api.permission_member.create, drive.CreatePermissionMemberRequest, member, token=document, type="docx"
    )
    expect(granted.member.perm, "edit")
    asked = {"request_docs": [{"doc_token": document, "doc_type": "docx"}], "with_url": True}
    [meta] = call(api.meta.batch_query, drive.BatchQueryMetaRequest, asked).metas
    expect(meta.url, f"https://example.feishu.cn/docx/{document}")
    link = (
        client.drive.v2.permission_public.patch,
        drive2.PatchPermissionPublicRequest,
        {"link_share_entity": "closed"},
    )
    expect(attempt(*link, token=document, type="docx").code, 99991672)


def slides(client: Any) -> None:
    api, extra = client.drive.v1, '{"obj_type":"slides","file_extension":"pptx"}'
    file = {
        "file_name": "a.pptx",
        "parent_type": "ccm_import_open",
        "size": 2,
        "extra": extra,
        "file": io.BytesIO(b"PK"),
    }
    token = call(api.media.upload_all, drive.UploadAllMediaRequest, file).file_token
    task = {
        "file_extension": "pptx",
        "file_token": token,
        "type": "slides",
        "point": {"mount_type": 1, "mount_key": ""},
    }
    ticket = call(api.import_task.create, drive.CreateImportTaskRequest, task).ticket
    polls = [call(api.import_task.get, drive.GetImportTaskRequest, ticket=ticket).result for _ in range(2)]
    expect([poll.job_status for poll in polls], [2, 0])


def whiteboard(client: Any) -> None:
    api, document = client.board.v1.whiteboard_node, new_document(client)
    add = (client.docx.v1.document_block_children.create, docx.CreateDocumentBlockChildrenRequest)
    added = call(*add, {"children": [{"block_type": 43, "board": {}}]}, document_id=document, block_id=document)
    token = added.children[0].board.token
    shape = {"id": "a", "type": "composite_shape", "composite_shape": {"type": "rect"}, "text": {"text": "评审"}}
    ids = call(api.create, board.CreateWhiteboardNodeRequest, {"nodes": [shape]}, whiteboard_id=token).ids
    nodes = call(api.list, board.ListWhiteboardNodeRequest, whiteboard_id=token).nodes
    expect([(node.id, node.text.text) for node in nodes], [(ids[0], "评审")])
    mermaid = {"plant_uml_code": "flowchart TD\na-->b", "syntax_type": 2, "style_type": 1}
    call(api.create_plantuml, board.CreatePlantumlWhiteboardNodeRequest, mermaid, whiteboard_id=token)


def errors(client: Any) -> None:
    api = client.im.v1.message
    for target, content, code in ("om_3", card("late"), 230011), ("om_1", '{"elements":[]}', 230099):
        body = {"msg_type": "interactive", "content": content}
        refused = attempt(api.reply, im.ReplyMessageRequest, body, message_id=target)
        expect((refused.code, refused.raw.status_code), (code, 400))
    elsewhere = {"receive_id": "oc_other", "msg_type": "text", "content": '{"text":"hi"}'}
    expect(attempt(api.create, im.CreateMessageRequest, elsewhere, receive_id_type="chat_id").code, 230002)


def main(binary: str) -> None:
    os.environ["NO_PROXY"] = os.environ["no_proxy"] = "127.0.0.1"
    os.environ.pop("LARKPILOT_SANDBOX_LOG", None)
    state = Path(__file__).with_name("state.json")
    command = [binary, "sandbox", "serve", "--listen", "127.0.0.1:0", "--state", str(state)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as sandbox:
        try:
            settings = dict(line.strip().split("=", 1) for line in itertools.islice(sandbox.stdout or [], 5))
            if not settings:
                sys.exit("The sandbox did not start.")
            builder = lark.Client.builder().domain(settings["FEISHU_BASE_URL"]).timeout(60)
            client = builder.app_id(settings["FEISHU_APP_ID"]).app_secret(settings["FEISHU_APP_SECRET"]).build()
            for scenario in chats, history, messages, streaming, documents, sharing, slides, whiteboard, errors:
                scenario(client)
                print(f"The Python SDK as a client: {scenario.__name__} ok")
        finally:
            sandbox.terminate()


if __name__ == "__main__":
    main(sys.argv[1])
