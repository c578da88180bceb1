"""Building the functions, and uploading them and the site."""

import hashlib
import io
import mimetypes
import subprocess
import zipfile
from pathlib import Path

from botocore.exceptions import ClientError

from .stack import Stack, Stopped, progress

INFRA = Path(__file__).resolve().parent.parent
FUNCTIONS = ("callback", "dispatch", "step", "web")


def build(function: str) -> Path:
    """One at a time, so that each gets only the features that it asks for."""
    progress(f"Building {function}")
    folder = INFRA.parent / "target" / "lambda"
    command = ["cargo", "lambda", "build", "--release", "--locked", "--x86-64", "--lambda-dir", str(folder)]
    if subprocess.run([*command, "--package", f"larkpilot-{function}"], cwd=INFRA.parent).returncode:
        raise Stopped(f"{function} did not build")
    return folder / function / "bootstrap"


def files_in(folder: Path) -> list[Path]:
    if not (folder / "index.html").is_file():
        raise Stopped(f"{folder} is no built site: it has no index.html")
    return sorted(filter(Path.is_file, folder.rglob("*")))


def zipped(binary: Path, site: Path | None) -> bytes:
    """With a fixed date, so that the same files give the same zip."""
    if not binary.is_file():
        raise Stopped(f"{binary} is missing")
    pages = {f"site/{path.relative_to(site).as_posix()}": path for path in files_in(site)} if site else {}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, path in ({"bootstrap": binary} | pages).items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100755 << 16
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED, 1)
    return buffer.getvalue()


def artifacts(binaries: Path | None, site: Path) -> dict[str, bytes]:
    zips = {
        f"{name}.zip": zipped(binaries / name if binaries else build(name), site if name == "web" else None)
        for name in FUNCTIONS
    }
    return zips | {path.name: path.read_bytes() for path in sorted(INFRA.glob("*.asl.json"))}


def bucket(stack: Stack) -> str:
    return f"{stack.name}-code-{stack.account}-{stack.region}"


def upload(stack: Stack, files: dict[str, bytes]) -> str:
    """The folder that they are in, named by their content. A new bucket is private and encrypted."""
    s3 = stack.client("s3")
    try:
        s3.head_bucket(Bucket=bucket(stack), ExpectedBucketOwner=stack.account)
    except ClientError:
        place = {"CreateBucketConfiguration": {"LocationConstraint": stack.region}}
        s3.create_bucket(Bucket=bucket(stack), **({} if stack.region == "us-east-1" else place))
    prefix = hashlib.sha256(b"".join(files.values())).hexdigest()[:20]
    for name, content in files.items():
        s3.put_object(Bucket=bucket(stack), Key=f"{prefix}/{name}", Body=content, ExpectedBucketOwner=stack.account)
    return prefix


def build_site() -> Path:
    progress("Building the site")
    source = INFRA.parent / "site"
    for command in (["npm", "ci", "--prefer-offline"], ["npm", "run", "build"]):
        if subprocess.run(command, cwd=source).returncode:
            raise Stopped("the site did not build")
    return source / "dist"


def upload_site(stack: Stack, site_bucket: str, site: Path) -> None:
    # The page goes last, so that it never names a script that is not there yet.
    for path in sorted(files_in(site), key=lambda path: path.suffix == ".html"):
        stack.client("s3").put_object(
            Bucket=site_bucket,
            Key=path.relative_to(site).as_posix(),
            Body=path.read_bytes(),
            ContentType=mimetypes.guess_type(path)[0] or "application/octet-stream",
            CacheControl="max-age=60",
        )
