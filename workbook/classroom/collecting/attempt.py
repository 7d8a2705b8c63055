"""Pick, from all of one student's files, the ones that make up their latest attempt."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field

from workbook.classroom.collecting.download import File
from workbook.classroom.collecting.ledger import Receipt
from workbook.classroom.collecting.owners import Owner, Parts, Source, copy_number
from workbook.classroom.collecting.recognise import Content

# Some zips give each file the time of zipping, so a small difference says nothing.
SAME_TIME = 300
# nbgrader trusts these, so they cannot come from a student's upload.
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")


@dataclass(frozen=True)
class Upload:
    file: File
    owner: Owner
    content: Content | None  # None unless it is a notebook


@dataclass
class Attempt:
    receipt: Receipt
    placed: dict[Parts, Upload] = field(default_factory=dict)
    set_aside: list[tuple[Upload, str]] = field(default_factory=list)


def latest_attempt(uploads: list[Upload], expected: list[str]) -> Attempt:
    """`expected` holds the file names of the assignment's notebooks."""
    rivals = defaultdict(list)
    all_foreign = all(upload.content.foreign for upload in uploads if upload.content)
    for upload in uploads:
        if (content := upload.content) and (all_foreign or not content.foreign):
            # A broken file counts as an attempt, so that an older one is not graded in its place.
            only = expected[0] if len(expected) == 1 else upload.file.name
            rivals[content.notebook or only].append(upload)
    chosen = [_latest(group) for group in rivals.values()]

    attempt = Attempt(_receipt(uploads, chosen or uploads))
    base = chosen[0].owner.path[:-1] if chosen else ()
    folders: set[Parts] = set()
    others = sorted((u for u in uploads if u not in chosen), key=lambda u: -u.owner.file_id)
    for upload in chosen + others:
        path = upload.owner.path
        path = path[len(base) :] if path[: len(base)] == base and path != base else path
        if upload in chosen and upload.content:
            path = (upload.content.notebook or path[-1],)
        parents = {path[:length] for length in range(1, len(path))}
        if upload.content and chosen and upload not in chosen:
            why = "not this assignment" if upload.content.foreign else "not the latest attempt"
            attempt.set_aside.append((upload, why))
        elif path in attempt.placed or path in folders or parents & attempt.placed.keys():
            attempt.set_aside.append((upload, "another file has its name"))
        elif path[0] in EXCHANGE_FILES and upload.owner.source is not Source.PLAIN:
            attempt.set_aside.append((upload, "nbgrader reserves its name"))
        else:
            attempt.placed[path] = upload
            folders |= parents
    return attempt


def _latest(rivals: list[Upload]) -> Upload:
    last = max(upload.owner.file_id for upload in rivals)
    rivals = [upload for upload in rivals if upload.owner.file_id == last]
    # A blank copy beside a worked one is the hand-out, whatever its date.
    rivals = [u for u in rivals if u.content and not u.content.untouched] or rivals
    newest = max(upload.file.modified for upload in rivals)

    def rank(upload: Upload) -> tuple[bool, bool, int, float, str]:
        name = upload.file.parts[-1]
        readable = bool(upload.content and upload.content.notebook)
        return readable, "-checkpoint" not in name, copy_number(name), upload.file.modified, name

    return max((u for u in rivals if u.file.modified >= newest - SAME_TIME), key=rank)


def _receipt(uploads: list[Upload], deciding: list[Upload]) -> Receipt:
    listing = sorted((u.owner.file_id, u.owner.path, u.file.digest) for u in uploads)
    owner = deciding[0].owner
    return Receipt(
        student=owner.student,
        name=owner.name,
        source=owner.source,
        late=any(upload.owner.late for upload in deciding),
        file_id=max(upload.owner.file_id for upload in deciding),
        modified=max(upload.file.modified for upload in uploads),
        digest=hashlib.sha256(repr(listing).encode()).hexdigest()[:20],
    )
