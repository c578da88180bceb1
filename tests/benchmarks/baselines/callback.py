"""The callback function on Feishu's official Python SDK. pip install lark-oapi boto3"""

import json
import os
from urllib.request import urlopen

import boto3
import lark_oapi as lark

table = boto3.client("dynamodb")
handler = lark.EventDispatcherHandler.builder(
    os.environ["FEISHU_ENCRYPT_KEY"], os.environ["FEISHU_VERIFICATION_TOKEN"]
).build()
api = f"http://{os.environ['AWS_LAMBDA_RUNTIME_API']}/2018-06-01/runtime/invocation"

while True:
    invocation = urlopen(f"{api}/next")
    event = json.load(invocation)
    request = lark.RawRequest()
    request.uri, request.headers, request.body = event["rawPath"], event["headers"], event["body"].encode()
    response = handler.do(request)
    answer = json.dumps({"statusCode": response.status_code, "body": response.content.decode()})
    urlopen(f"{api}/{invocation.headers['Lambda-Runtime-Aws-Request-Id']}/response", answer.encode())
