"""Takes mail from Dovecot's submission service and hands it to Dovecot's LMTP socket, and nowhere else.

Usage: deliver.py PORT DIRECTORY
"""

import asyncio
import smtplib
import sys
from pathlib import Path

from aiosmtpd.smtp import SMTP, Envelope


class Handler:
    def __init__(self, work: Path) -> None:
        self.lmtp = str(work / "run/lmtp")
        self.accounts = {line.partition(":")[0] for line in (work / "accounts").read_text().splitlines()}

    async def handle_RCPT(self, _server: SMTP, _session: object, mail: Envelope, address: str, _options: object) -> str:
        if address.lower() not in self.accounts:
            return "550 5.1.1 No such user here"
        mail.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_DATA(self, _server: SMTP, _session: object, mail: Envelope) -> str:
        # LMTP answers once for each recipient, and smtplib reads only one answer.
        for address in {address.lower() for address in mail.rcpt_tos}:
            with smtplib.LMTP(self.lmtp, local_hostname="localhost") as lmtp:
                lmtp.sendmail(mail.mail_from or "", address, mail.original_content or b"")
        return "250 2.0.0 Delivered"


async def serve(port: int, handler: Handler) -> None:
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: SMTP(handler, hostname="localhost"), "127.0.0.1", port)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1]), Handler(Path(sys.argv[2]))))
