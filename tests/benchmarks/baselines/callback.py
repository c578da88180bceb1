"""The callback function on Feishu's official Python SDK. pip install lark-oapi boto3"""

import json
import os
from urllib.request import urlopen

import boto3
import lark_oapi as lark

table = boto3.client("dynamodb")


def store(received: lark.im.v1.P2ImMessageReceiveV1) -> None:
    item = {"pk": {"S": received.event.message.message_id}, "body": {"S": lark.JSON.marshal(received)}}
    table.transact_write_items(TransactItems=[{"Put": {"TableName": "bench", "Item": item}}])


builder = lark.EventDispatcherHandler.builder(os.environ["FEISHU_ENCRYPT_KEY"], os.environ["FEISHU_VERIFICATION_TOKEN"])
handler = builder.register_p2_im_message_receive_v1(store).build()
api = f"http://{os.environ['AWS_LAMBDA_RUNTIME_API']}/2018-06-01/runtime/invocation"

while True:
    invocation = urlopen(f"{api}/next")
    event = json.load(invocation)
    request = lark.RawRequest()
    request.uri, request.body = event["rawPath"], event["body"].encode()
    request.headers = {name.title(): value for name, value in event["headers"].items()}
    response = handler.do(request)
    answer = json.dumps({"statusCode": response.status_code, "body": response.content.decode()})
    urlopen(f"{api}/{invocation.headers['Lambda-Runtime-Aws-Request-Id']}/response", answer.encode())
