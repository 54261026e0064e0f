"""Downloads a user's answers, their questions and the accepted answers into a snapshot."""

from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

from mathgate.cleo.exchange import PAGE_SIZE, Exchange
from mathgate.cleo.store import as_json, bundle_path, now, read_json, write_all
from mathgate.cleo.workers import say
from mathgate.errors import MathgateError, clip
from mathgate.files import Json

_BUNDLE_FORMAT = 1
_CONTENT = ("answers", "questions", "accepted_answers", "records")


def host_of(site: str) -> str:
    return site if site.endswith((".com", ".net")) else f"{site}.com"


def fetch(
    *, account_id: int, site: str, snapshot_date: str, key: str | None, api_url: str, retries: int, force: bool
) -> Json:
    """Returns the snapshot's index."""
    path = bundle_path(snapshot_date)
    with closing(Exchange(api_url, key, path.with_name("fetch.partial.jsonl"), retries)) as exchange:
        try:
            bundle = _download(exchange, account_id, site, snapshot_date)
        except (KeyError, TypeError, AttributeError) as error:
            exchange.forget()
            raise MathgateError(
                f"{api_url}: a reply lacks what the API promises ({error!r}). Check --api-url."
            ) from None
        if path.exists() and not force:
            exchange.forget()
            bundle = _unchanged(path, bundle)
            texts = {}
        else:
            texts = {path: as_json(bundle)}
        index = {"metadata": bundle["metadata"]}
        index |= {f"num_{name}": len(bundle[name]) for name in ("answers", "questions", "records")}
        write_all({**texts, path.with_name("index.json"): as_json(index)})
        exchange.forget()
    return index


def _unchanged(path: Path, bundle: Json) -> Json:
    with suppress(MathgateError):
        held = read_json(path)
        if "metadata" in held and all(held.get(name) == bundle[name] for name in _CONTENT):
            say(f"{path} already holds the same posts, and is left as it is.")
            return held
    raise MathgateError(
        f"{path}: holds a snapshot with different content, and is left as it is. "
        f"Name a new one, as in --snapshot-date {now()[:10]}, or replace it with --force."
    )


def _download(exchange: Exchange, account_id: int, site: str, snapshot_date: str) -> Json:
    associated, account, site = _account(exchange, account_id, site)
    query = {"site": site, "filter": "withbody"}
    answer_pages = list(exchange.pages(f"/users/{account['user_id']}/answers", order="asc", sort="creation", **query))
    answers = _posts(answer_pages, "answer_id")
    question_pages = _batches(exchange, "questions", (answer["question_id"] for answer in answers.values()), query)
    questions = _posts(question_pages, "question_id")
    accepted = {number: question.get("accepted_answer_id") for number, question in questions.items()}
    accepted_pages = _batches(exchange, "answers", set(accepted.values()) - {None, *answers}, query)
    return {
        "metadata": {
            "format": _BUNDLE_FORMAT,
            "snapshot_date": snapshot_date,
            "fetched_at": now(),
            "account_id": account_id,
            "site": site,
            "site_user_id": account["user_id"],
            "quota_remaining": answer_pages[-1].get("quota_remaining"),
        },
        "associated_response": associated,
        "answer_pages": answer_pages,
        "question_pages": question_pages,
        "accepted_answer_pages": accepted_pages,
        "answers": list(answers.values()),
        "questions": list(questions.values()),
        "accepted_answers": list(_posts(accepted_pages, "answer_id").values()),
        "records": [
            {
                "question_id": answer["question_id"],
                "cleo_answer_id": number,
                "accepted_answer_id": accepted.get(answer["question_id"]),
            }
            for number, answer in answers.items()
        ],
    }


def _account(exchange: Exchange, account_id: int, site: str) -> tuple[Json, Json, str]:
    """The reply that lists the site, the account's entry there, and the site's name. `math` will do for one."""
    names = {host_of(name): name for name in (site, f"{site}.stackexchange", f"{site}.net")}
    hosts = []
    for page in exchange.pages(f"/users/{account_id}/associated"):
        for account in page["items"]:
            hosts.append(host := urlsplit(account.get("site_url", "")).hostname or "")
            if host in names:
                return page, account, names[host]
    exchange.forget()
    raise MathgateError(
        f"The account {account_id} has no user on {host_of(site)}; its sites are: "
        f"{clip(', '.join(hosts), 300) or 'none'}. "
        "Check --site, and that --account-id is the network account's id rather than a site's user id."
    )


def _batches(exchange: Exchange, method: str, ids: Iterable[int | None], query: dict[str, str]) -> list[Json]:
    ordered = [str(number) for number in sorted(set(filter(None, ids)))]
    batches = (";".join(ordered[start : start + PAGE_SIZE]) for start in range(0, len(ordered), PAGE_SIZE))
    return [page for batch in batches for page in exchange.pages(f"/{method}/{batch}", **query)]


def _posts(pages: list[Json], key: str) -> dict[int, Json]:
    """By id, since a post can slip from one page to the next while they are read."""
    return {post[key]: post for page in pages for post in page["items"]}
